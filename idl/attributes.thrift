// The attribute names to which NiFi itself gives a meaning.

namespace go flowfile
namespace py ffgen
namespace java io.github.ffgen
namespace netstd Ffgen

/** Identifies a FlowFile within one NiFi. It is replaced on arrival, so it cannot detect duplicates. */
const string ATTR_UUID = "uuid"
/** The file's name, without a directory. */
const string ATTR_FILENAME = "filename"
/** The file's directory, relative to where it was picked up. */
const string ATTR_PATH = "path"
/** The file's directory, from the root of its file system. */
const string ATTR_ABSOLUTE_PATH = "absolute.path"
/** Orders a queue that has the priority prioritizer. */
const string ATTR_PRIORITY = "priority"
/** The media type of the content. */
const string ATTR_MIME_TYPE = "mime.type"
/** Why the FlowFile is being dropped. */
const string ATTR_DISCARD_REASON = "discard.reason"
/** Another system's identifier for the same data. */
const string ATTR_ALTERNATE_IDENTIFIER = "alternate.identifier"
/** Shared by all the parts of one split FlowFile. */
const string ATTR_FRAGMENT_IDENTIFIER = "fragment.identifier"
/** The place of this part among them. */
const string ATTR_FRAGMENT_INDEX = "fragment.index"
/** How many parts there are. */
const string ATTR_FRAGMENT_COUNT = "fragment.count"
/** The size of this part in bytes. */
const string ATTR_FRAGMENT_SIZE = "fragment.size"
/** The name that the FlowFile had before it was split. */
const string ATTR_SEGMENT_ORIGINAL_FILENAME = "segment.original.filename"
