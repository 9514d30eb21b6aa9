// Every kind of field and key, for the tests of generated code.

enum Level { LOW = 1, HIGH = 2 }

/** It is a typed FlowFile too, with an attribute of each type. */
struct Scalars {
  1: bool flag (ffgen.attribute = "flag")
  2: i8 tiny
  3: i16 small
  4: required i32 medium
  5: i64 large
  6: double real
  7: string text
  8: binary blob
  9: uuid id
  300: optional Level level
}

union Choice { 1: i32 number, 2: string text }

struct Tree {
  1: Scalars leaf
  2: list<Tree> branches
  3: list<bool> flags
  4: set<string> words
  5: map<double, i64> weights
  6: map<binary, Choice> blobs
}

/** Its reader skips every field. */
struct Nothing {}

struct Wrapped { 1: i64 number }

struct Keys {
  1: set<i32> mediums
  2: map<i64, bool> larges
  3: set<double> reals
  4: set<uuid> ids
  5: set<Level> levels
  6: set<Wrapped> structs
  7: set<list<i64>> lists
}

service Garden { Tree grow() }
