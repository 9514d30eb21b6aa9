/** "Quoted" at both ends, with _wire. and _uuid. in a "comment" */

// The includes lead from the package json to other and back, and json is a standard module.
include "middle.thrift"

namespace py json

typedef middle.Middle Final

enum Empty {}

enum Sparse {
  /** """" and a form feed follow: \f */
  I = 5
  mro = 6
  _hidden_ = 7
}

struct NotImplemented {
  1: i32 str
  2: list<i32> list_
  3: set<i32> set_
  4: optional i32 int = 1
  5: optional set<i32> property = []
  6: optional i32 values = 2
  7: optional i32 has_int
  8: i32 l
  9: Empty nothing
  10: Sparse sparse
  11: optional i32 staticmethod = 3
  12: uuid _uuid = "00112233-4455-6677-8899-aabbccddeeff"
  13: string wire = "a string that is longer than a line, with (brackets), 'quotes' if it's = odd else or \"more\" of them"
}

union Nothing {}

struct Keyed {
  1: map<list<list<double>>, set<map<double, set<middle.Middle>>>> deep = {[[1.5]]: [{2.5: []}]}
  2: middle.Middle middle = middle.USUAL
}

struct Bound {
  1: Empty empty (ffgen.attribute = "\"{x}\\")
  2: optional Sparse sparse = Sparse.I
  3: i64 body_size
  4: optional binary body (ffgen.content = "stream")
}

struct OnlyContent {
  1: optional string text = "none" (ffgen.content = "bytes")
}

const list<double> REALS = [1e300, -0.0, 5e-324, 100000000000000000000.0]
const map<set<i32>, map<string, i32>> NOTHING = {[]: {}}

service Idle {}

service Lister extends middle.Base {
  list<i32> list_(1: optional i32 first, 2: i32 second, 3: list<i32> third = [1])
  /** Follows a function of the base that has the same name in Python. */
  void do_it(/** Its "doc" */ 1: i32 result)
}
