// Names and text that break careless generators. It has no namespace on purpose.

/// Ends a comment */ or a docstring """ or a line \u000a or a tag </summary> <b> & ]]> @param {@code \N{x} \
struct Keywords {
  /// A backslash at the end, C:\users\
  1: i32 from
  2: string class
  3: bool func
  4: i64 event
  5: double self
  6: optional i32 type
  7: optional string None
  8: list<i32> default
  9: optional i32 this
  10: optional i32 params
}

/** Fields that meet the names of generated members and locals. */
struct Members {
  1: optional i32 mode
  2: optional bool isSetMode
  3: optional i32 hasMode
  4: optional i32 getMode
  5: i32 hashCode
  6: string toString
  7: bool equals
  8: bool equal
  9: string String
  10: i32 members
  11: i32 encode
  12: i32 value
  13: i32 other
  14: list<string> reader
  15: i32 falseAlarms
  16: i32 optionalTag
}

/** Names that differ only until they follow a language's habits. */
struct Twins {
  1: i32 user_id
  2: i32 userId
  3: i32 UserID
  4: i32 _user_id
  5: optional i32 _1st
}

/** Its fields get the ids -1 and -2. */
struct Old {
  i32 a;
  string b
}

enum Mode {
  None,
  name,
  value,
  values,
  class,
  on_off,
  OnOff,
  ALSO_NONE = 0
}

// Types with the names of the languages' own.
struct Object {
  1: optional String text
  2: list<List> lists
  3: Mode mode = Mode.class
}

struct String {
  1: string string_
}

struct List {
  1: list<i32> int
}

exception Error {
  1: string error
  2: string Message
  3: list<string> args
  4: i32 cause
  5: string stackTrace
  6: binary data
}

exception Exception {}

union Either {
  1: i32 Either
  2: string kind
  3: Object value
}

const string import = "\"; exit(1); // \\"
const string Quotes = '"""\'\'\''

service Client {
  void close(1: i32 ctx, 2: i32 self, 3: i32 timeout, 4: i32 cancellationToken) throws (1: Error a 2: Exception b;)
  Object call(1: string args, 2: optional i32 result = 1)
  oneway void await()
}
