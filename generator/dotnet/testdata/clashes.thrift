// Names that meet those of C#, its libraries, the SDK and the generated code itself.

namespace netstd class.Task.Clashes

enum Protocol { Binary = 1, Protocol = 2, value__ = 3 }
enum Nothing {}
enum ErrorKind { A }

struct WireReader { 1: i32 WireWriter }
struct WireWriter { 1: WireReader reader, 2: string WireReader }
struct Attributes { 1: map<string, string> attributes (ffgen.ordered) }
struct Guid { 1: uuid guid = "00112233-4455-6677-8899-aabbccddeeff" }
struct System { 1: list<System> system }
struct Ffgen { 1: set<binary> ValueComparer, 2: i32 ValueText, 3: i32 HashCode }
struct Dictionary { 1: map<list<binary>, Guid> entries = {["a"]: {}} }
struct Equals { 1: optional Equals equals }
struct FieldName { 1: i32 fieldName, 2: i32 writeBinary, 3: i32 readJson, 4: i32 getType, 5: i32 finalize }
struct ClashesContainers { 1: list<i32> ClashesContainers_ }
struct ReadBinaryListOfI32 { 1: list<ReadBinaryListOfI32> more }
struct Con {}
struct CON {}
struct FlowFile { 1: i32 n }
struct Unfilled { 1: list<i32> numbers }
union NoMembers {}
union Defaulted { 1: i32 memberCount = 3, 2: Protocol protocol, 3: i32 errorKind }

struct Shadows {
  1: string Guid
  2: Guid first
  3: optional Protocol Protocol = Protocol.Binary
  4: optional i32 tries = 1
  5: i32 hasTries
  6: i32 clearTries
  7: optional binary raw = "\té"
  8: optional Guid second = {}
  9: optional set<list<i8>> rows = [[-1], []]
  10: optional double real = -0.0
  11: Nothing nothing = 7
  12: required System system = {"system": [{}]}
  13: optional uuid id = "00112233-4455-6677-8899-aabbccddeeff"
}

exception Data { 1: i32 data, 2: optional string message = "m", 3: Data innerException, 4: i32 getBaseException, 5: i32 hResult }
exception Source { 1: optional Data source, 2: list<Source> targetSite }

struct Record {
  1: Protocol binding (ffgen.attribute = "a \"b\" \\")
  2: optional i32 attributeText = 4
  3: optional map<string, string> attributes (ffgen.rest)
  4: optional binary streamedContent (ffgen.content = "stream")
}
struct Binding {
  1: optional Protocol thriftCodec = 1
  2: FlowFile flowFile (ffgen.content = "binary")
}
struct TextContent { 1: string content = "x" (ffgen.content = "bytes") }
struct OptionalContent { 1: optional binary content = "x" (ffgen.content = "bytes") }
struct NoContent { 1: double real (ffgen.attribute = "real") }

const Protocol Protocol = Protocol.Binary
const i32 ClashesConstants = 1
const i32 toString = 2
const map<Guid, list<Protocol>> LONG = {{}: [1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2]}

service Channel {
  Protocol channel(1: i32 channel, 2: i32 call, 3: i32 reply, 4: Protocol await = Protocol.Binary, 5: string s = "é")
  binary get_it(/** Has <b>markup</b>. */ 1: optional binary data = "x", 2: required Guid guid) throws (1: Data success, 2: Data other)
  void getIt()
}
service RpcChannel extends Channel { void GetIt() }
service Empty extends RpcChannel {}
const set<list<i32>> WIDE = [[1000000, 2000000, 3000000, 4000000], [1000001, 2000000, 3000000, 4000000], [5]]
