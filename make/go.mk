LINT += lint-go
TEST += test-go

lint-go:
	$(GOLANGCI_LINT) run ./...

test-go:
	go test ./...
