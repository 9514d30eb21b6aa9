// What features.thrift includes.

namespace go shapes
namespace py conform_shapes
namespace java conform.shapes
namespace netstd Conform.Shapes

typedef i64 Millis
typedef list<Point> Outline

enum Colour {
  RED = 1,
  GREEN = 2
}

/** Features has a struct of the same name. */
struct Point {
  1: i32 x
  2: i32 y
}

const Point ORIGIN = {"x": 0, "y": 0}
const i32 SIDES = 4

exception Refusal {
  1: string reason
}

service Calculator {
  i64 negate(1: i64 number)
}
