export BENCH_FILTER ?=
export BENCH_FORKS ?= 2
export BENCH_MS ?= 200

.PHONY: bench bench-inputs

bench-inputs:
	go -C bench run ./inputs out/inputs

bench: bench-inputs
	rm -f bench/out/*.samples
	$(MAKE) -j1 $(addprefix bench-,$(or $(SUITES),$(BENCH)))
	go -C bench run ./report
