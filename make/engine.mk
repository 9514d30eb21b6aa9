GENERATE += generate-processors
TEST += test-flow-sdks
INTEROP += interop-engine
BENCH += engine

generate-processors:
	mkdir -p build
	go run ./cmd/ffrun processors --markdown >build/processors.md
	cp build/processors.md docs/processors.md

test-flow-sdks: adapter-tools
	$(ADAPTER_ENV) go test -tags sdks -count 1 ./examples/flows -run EverySDK $(ARGS)

interop-engine: nifi-servers
	go test -tags interop -c -o build/flows.test ./examples/flows
	cd examples/flows && $(NIFI_ENV) ../../scripts/isolated ../../build/flows.test -test.v -test.run RealNiFi

bench-engine: nifi-servers
	go build -o bench/out/ffrun ./cmd/ffrun
	go -C bench build -o out/engine ./engine
	$(NIFI_ENV) scripts/isolated bench/out/engine $(CURDIR)/bench/out/ffrun bench/out/engine.samples
