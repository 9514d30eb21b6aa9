CONFORMANCE += test-limits

SOAK ?= 10m
STRESS = build/stress/stress.test -test.v -programs $(CURDIR)/build/stress

.PHONY: stress-programs soak test-race
stress-programs:
	go build -o build/stress/ ./cmd/...
	go test -c -o build/stress/ ./stress

# This cap is for the limits that are tried through the Go packages. Each program gets a lower one from the test.
test-limits: stress-programs
	prlimit --data=$$((6 << 30)) $(STRESS) -test.run Limit -test.timeout 30m $(ARGS)

# The mount namespace keeps the small disks from the rest of the machine.
soak: stress-programs
	scripts/isolated unshare --mount $(STRESS) -test.run Soak -test.parallel 3 -soak $(SOAK) $(ARGS)

test-race:
	go test -race -timeout 30m $(ARGS) ./...
