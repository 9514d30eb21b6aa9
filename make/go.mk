LINT += lint-go
TEST += test-go

lint-go:
	$(GOLANGCI_LINT) run ./...

test-go:
	go test ./...

GENERATE += generate-go
TEST += fresh-go

generate-go:
	$(FFGEN) generate --lang go --out runtime/go/flowfile

fresh-go:
	$(FFGEN) generate --lang go --out runtime/go/flowfile --check

CONFORMANCE += conformance-spec

conformance-spec: adapter-tools
	$(ADAPTER_ENV) go test -tags sdks -count 1 ./conformance/suites -run EditingTheWireSpec
