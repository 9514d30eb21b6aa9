# Each part of the project adds its targets to the lists below from its own file in make/.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := build
.DELETE_ON_ERROR:

GENERATE :=
LINT :=
TEST :=
CONFORMANCE :=
INTEROP :=
BENCH :=

include make/tools.mk
include $(filter-out make/tools.mk,$(sort $(wildcard make/*.mk)))

.PHONY: build demo generate lint test conformance interop clean
.PHONY: $(GENERATE) $(LINT) $(TEST) $(CONFORMANCE) $(INTEROP) $(addprefix bench-,$(BENCH))

build:
	go build -o build/ ./cmd/...

demo:
	@scripts/demo

generate: $(GENERATE)
lint: $(LINT)
test: lint $(TEST)
conformance: $(CONFORMANCE)
interop: $(INTEROP)

clean:
	rm -rf build dist bench/out
