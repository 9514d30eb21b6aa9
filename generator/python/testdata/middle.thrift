include "inner.thrift"

namespace py other.class

struct Middle {
  1: inner.Level level = inner.Level.LOW
}

const Middle USUAL = {"level": inner.Level.LOW}

service Base {
  void doIt()
}
