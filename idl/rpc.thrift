// What Thrift services send besides their own types.

namespace go rpcwire
namespace py ffgen.rpcwire
namespace java io.github.ffgen.rpc
namespace netstd Ffgen.Rpc

/** What a message of a service is for. */
enum MessageType {
  /** A call that waits for an answer. */
  CALL = 1,
  /** The result of a call, or one of its declared exceptions. */
  REPLY = 2,
  /** A failure that the service does not declare. */
  EXCEPTION = 3,
  /** A call that is not answered. */
  ONEWAY = 4
}

/** Why a call failed in a way that its service does not declare. */
enum ApplicationFault {
  /** No reason was given. */
  UNKNOWN = 0,
  /** The server has no function of that name. */
  UNKNOWN_METHOD = 1,
  /** A message came out of turn. */
  INVALID_MESSAGE_TYPE = 2,
  /** The reply names another function. */
  WRONG_METHOD_NAME = 3,
  /** The reply answers another call. */
  BAD_SEQUENCE_ID = 4,
  /** The reply has neither a result nor an exception. */
  MISSING_RESULT = 5,
  /** The server's own code failed. */
  INTERNAL_ERROR = 6,
  /** A message could not be decoded. */
  PROTOCOL_ERROR = 7,
  /** A message was transformed in a way that its receiver lacks. */
  INVALID_TRANSFORM = 8,
  /** The receiver does not speak that protocol. */
  INVALID_PROTOCOL = 9,
  /** The server does not talk to this sort of client. */
  UNSUPPORTED_CLIENT_TYPE = 10
}

/** A failure of a call that its service does not declare. */
exception ApplicationException {
  /** What went wrong, for people. */
  1: string message
  /** What went wrong, for programs. */
  2: ApplicationFault fault
}
