// Every feature of the IDL, and the types on which the conformance cases are written.

include "shapes.thrift"

namespace go features
namespace py conform_features
namespace java conform.features
namespace netstd Conform.Features

typedef shapes.Millis Instant
typedef map<string, shapes.Outline> Atlas

enum Level {
  BELOW = -1,
  LOW,
  HIGH = 0x10,
  TOP = 2147483647
}

struct Empty {}

/** Shapes has a struct of the same name. */
struct Point {
  1: double latitude
  2: double longitude
}

struct Scalars {
  1: bool flag
  2: i8 tiny
  3: i16 small
  4: i32 medium
  5: i64 large
  6: double real
  7: string text
  8: binary data
  9: uuid id
  10: shapes.Colour colour
}

struct Optionals {
  1: optional bool flag
  2: optional i8 tiny
  3: optional i16 small
  4: optional i32 medium
  5: optional i64 large
  6: optional double real
  7: optional string text
  8: optional binary data
  9: optional uuid id
  10: optional shapes.Colour colour
  11: optional list<i32> numbers
  12: optional set<string> tags
  13: optional map<string, i32> counts
  14: optional shapes.Point point
}

struct Defaults {
  1: bool flag = true
  2: i8 tiny = -128
  3: i32 sides = shapes.SIDES
  4: i64 large = 9007199254740993
  5: double real = 1e-7
  6: string text = "café"
  7: binary data = "raw"
  8: uuid id = "00112233-4455-6677-8899-aabbccddeeff"
  9: Level level = Level.HIGH
  10: list<i16> numbers = [1, 2]
  11: set<string> tags = ["a"]
  12: map<string, double> weights = {"a": 1}
  13: shapes.Point point = {"x": 1, "y": 2}
  14: optional string nickname = "none"
  15: optional list<i32> spare = [7]
}

struct Needs {
  1: required i32 number
  2: required string text
  3: required shapes.Point point
}

struct Lists {
  1: list<bool> flags
  2: list<i8> tinies
  3: list<i16> smalls
  4: list<i32> mediums
  5: list<i64> larges
  6: list<double> reals
  7: list<string> texts
  8: list<binary> blobs
  10: list<Level> levels
  11: shapes.Outline points
  12: list<list<bool>> rows
}

struct Sets {
  1: set<bool> flags
  2: set<i64> larges
  3: set<double> reals
  4: set<string> texts
  5: set<binary> blobs
  7: set<Level> levels
  8: set<shapes.Point> points
  9: set<list<i16>> rows
  10: set<set<string>> groups
}

struct Maps {
  1: map<bool, bool> byFlag
  2: map<i8, i16> byTiny
  3: map<i64, double> byLarge
  4: map<double, i64> byReal
  5: map<string, string> byText
  6: map<binary, binary> byBlob
  8: map<Level, shapes.Colour> byLevel
  9: Atlas atlas
  10: map<i32, map<i32, set<i32>>> nested
  11: map<string, string> inOrder (ffgen.ordered = "1")
}

/** Apart from the other containers, because Apache's Java library cannot read these. */
struct Ids {
  1: list<uuid> inList
  2: set<uuid> inSet
  3: map<uuid, uuid> inMap
}

/** Maps whose keys many languages cannot hash, and JSON cannot quote. */
struct Keys {
  1: map<list<i16>, bool> byList
  2: map<shapes.Point, i32> byPoint
  3: map<set<i32>, string> bySet
  4: map<map<string, i32>, list<binary>> byMap
}

/** Ids out of order, and far enough apart to need the compact protocol's long form. */
struct Gaps {
  32767: optional bool last
  16: optional i32 sixteenth
  1: optional bool first
  31: optional bool near
  300: string far
  301: optional bool after
}

union Choice {
  1: i32 number
  2: string text
  3: shapes.Point point
  4: list<Choice> choices
  5: bool flag
}

struct Tree {
  1: list<Tree> children
  2: optional Tree next
  3: optional map<string, Branch> branches
}

struct Branch {
  1: Tree tree
}

struct Retry {
  1: optional i32 tries = 3
}

struct Parent {
  1: shapes.Point child
}

struct Flags {
  1: list<bool> flags
}

struct Painted {
  1: shapes.Colour colour
}

exception Failure {
  1: i32 code
  2: string message
  3: optional shapes.Refusal refusal
}

struct Everything {
  1: Instant at
  2: optional Scalars scalars
  3: optional Optionals extras
  4: optional Defaults defaults
  5: optional Needs needs
  6: optional Lists lists
  7: optional Sets sets
  8: optional Maps maps
  9: optional Gaps gaps
  10: optional Choice choice
  11: optional Tree tree
  12: optional Point place
  13: optional Failure failure
  14: optional Empty nothing
}

const i32 ANSWER = 42
const i64 SMALLEST = -9223372036854775808
const string HOSTILE = "*/ \"\"\" \\u000a </summary> ` ${x} {0} %s \\ \t\r\n é 😀"
const bool YES = true
const double THIRD = 0.3333333333333333
const binary MAGIC = "PAR1"
const uuid NIL_ID = "00000000-0000-0000-0000-000000000000"
const Level USUAL = Level.LOW
const list<string> WORDS = ["one", 'two']
const set<i16> PRIMES = [2, 3, 5]
const map<Level, list<i32>> STEPS = {Level.LOW: [1], Level.HIGH: [ANSWER]}
const Everything SAMPLE = {
  "at": 1700000000000,
  "scalars": {"flag": 1, "tiny": -1, "real": THIRD, "text": "é", "data": "PAR1", "colour": 2},
  "defaults": {"flag": false, "nickname": "Al"},
  "lists": {"texts": ["one", "two"], "points": [{"x": 1, "y": -1}], "rows": [[true], []]},
  "sets": {"larges": [2, 3, 5]},
  "maps": {"byLevel": {Level.TOP: shapes.Colour.RED}, "inOrder": {"z": "1", "a": "2"}},
  "choice": {"text": "chosen"}
}

/** A typed FlowFile with an attribute of every type. */
struct Reading {
  1: required string sensor (ffgen.attribute = "sensor.name")
  2: i32 index (ffgen.attribute = "fragment.index")
  3: string mimeType = "text/plain" (ffgen.attribute = "mime.type")
  4: optional bool valid
  5: optional i8 tiny
  6: optional i16 small
  7: optional i64 large
  8: optional double real
  9: optional Level level
  10: optional uuid id
  11: optional binary digest
  12: map<string, string> others (ffgen.rest = "1")
  13: binary body (ffgen.content = "bytes")
}

/** A typed FlowFile whose content is text, and which drops other attributes. */
struct Note {
  1: string filename
  2: optional string text (ffgen.content = "bytes")
}

/** A typed FlowFile whose content is a struct in the compact protocol. */
struct Shipment {
  1: i64 id (ffgen.attribute = "shipment.id")
  2: optional shapes.Point destination (ffgen.content = "compact")
}

/** A typed FlowFile whose content is a struct in the JSON protocol. */
struct Report {
  1: string filename
  2: required Needs needs (ffgen.content = "json")
}

/** A typed FlowFile whose content is never held whole. */
struct Upload {
  1: string filename
  2: optional i32 index (ffgen.attribute = "fragment.index")
  3: map<string, string> others (ffgen.rest = "1")
  4: binary body (ffgen.content = "stream")
}

service Mirror extends shapes.Calculator {
  /** Returns its argument. */
  Everything echo(1: Everything value)
  /** Throws a Refusal with this reason, unless the reason is empty. */
  void refuse(1: string reason) throws (1: shapes.Refusal refusal, 2: Failure failure)
  oneway void note(1: string text)
}
