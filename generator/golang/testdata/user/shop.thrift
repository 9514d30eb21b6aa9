/** +build ignore */
include "wire.thrift"
include "stock_linux.thrift"

enum Kind { A = 1, ALIAS = 1, B_2 = 2 }
enum Nothing {}

/**
 * +build ignore
 * go:embed secrets
 */
struct Order {
  1: required i64 id
  2: optional string note = "none"
  3: optional wire.Item item = {"count": 2}
  4: map<binary, list<stock_linux.Level>> levels
  5: set<wire.Item> items
  6: optional double negativeZero = -0.0
  7: Kind kind = 9
  8: bool equal
  9: string getNote
  10: optional map<string, string> extra (ffgen.ordered)
}
struct NewOrder { 1: i32 a = 1 }
struct KindA { 1: optional Kind kind = Kind.B_2 }
const double NEGATIVE_ZERO = -0.0
const set<binary> MAGIC = ["a"]
const map<wire.Item, set<double>> ODD = {{"count": 1}: [1, 2.5]}

exception SoldOut { 1: string error }

service Shop extends wire.Base {
  list<Order> place(1: Order order, 2: optional i32 len, 3: string ctx, 4: bool wire, 5: i8 type) throws (1: SoldOut a, 2: SoldOut b)
  oneway void log(1: string line)
  void fail(1: bool panic)
  i32 Ping()
}
