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
