// It asks for the SDK's own package.
namespace java io.github.ffgen
struct FlowFile { 1: binary content }
