namespace py json

enum Level {
  LOW = 1
}
