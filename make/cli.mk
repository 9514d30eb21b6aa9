GENERATE += generate-flags
TEST += test-idl

generate-flags:
	go test ./cmd/... -run TestReferenceIsCurrent -update

# Apache's compiler judges how we read the public IDL files.
test-idl:
	FFGEN_THRIFT=$(THRIFT) go test ./generator -run AgreesWithApache

BENCH += cli
LINT += lint-cli-peer

CLI_PEER_PATH = bench/out/cli:$(TOOLS)/reference-jars/*

# Compiling the Java peer with every warning on is its lint.
lint-cli-peer: $(TOOLS)/reference-jars/.installed
	$(dir $(JAVA21))javac -Xlint:all,-path -Werror -cp '$(CLI_PEER_PATH)' -d bench/out/cli bench/cli/NifiTool.java

bench-cli: bench-inputs lint-cli-peer
	go build -o bench/out/cli/ffgen ./cmd/ffgen
	go -C bench build -o out/cli/time ./cli
	bench/out/cli/time -ffgen bench/out/cli/ffgen -thrift $(THRIFT) -java $(JAVA21) -classpath '$(CLI_PEER_PATH)' \
		-hive '$(filter %hive_metastore.thrift,$(BENCH_IDL))' -typical bench/out/inputs/typical.v3 -scratch bench/out/cli/scratch >bench/out/cli.samples
