struct Sparse {
  1: optional i32 a, 2: optional i32 b, 3: optional i32 c, 4: optional i32 d
  5: optional list<i32> e, 6: optional list<i32> f, 7: optional list<i32> g, 8: optional list<i32> h
}

struct Keys {
  1: set<list<i32>> lists
  2: map<list<double>, bool> zeros
  3: set<set<i32>> sets
  4: map<map<i32, i32>, bool> maps
}
