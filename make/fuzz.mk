# Each fuzz target whose "package name" matches FUZZ_FILTER runs for FUZZ_SECONDS.
FUZZ_SECONDS ?= 300
FUZZ_FILTER ?= .

.PHONY: fuzz fuzz-go

fuzz: fuzz-go fuzz-python fuzz-java fuzz-dotnet

fuzz-go:
	git grep -oE '^func Fuzz\w+' -- '*_test.go' | sed -E 's,/[^/]*:func , ,' | grep -E '$(FUZZ_FILTER)' | while read -r package name; do \
	    go test ./$$package -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZ_SECONDS)s -fuzzminimizetime 5s </dev/null; \
	done
