BENCH += growth

bench-growth: adapter-tools
	go build -o bench/out/growth/ffgen ./cmd/ffgen
	go -C bench build -o out/growth/time ./growth
	$(ADAPTER_ENV) bench/out/growth/time -ffgen bench/out/growth/ffgen -scratch bench/out/growth/scratch \
		-memory bench/out/growth-memory.tsv $(ARGS) >bench/out/growth.samples
