INTEROP += interop-cluster
BENCH += hbase storm

CLUSTER_ENV = FFGEN_TOOLS=$(TOOLS) FFGEN_MVN=$(MVN) FFGEN_JAVA=$(dir $(JAVAC))java

.PHONY: cluster-servers cluster-java
cluster-servers:
	$(CLUSTER_ENV) go run ./conformance/cluster/assemble

interop-cluster: cluster-java
	go build -o build/ ./cmd/ffrun
	go test -tags interop -c -o build/cluster.test ./conformance/cluster
	cd conformance/cluster && $(CLUSTER_ENV) ../../scripts/isolated ../../build/cluster.test -test.v -test.timeout 30m -ffrun $(CURDIR)/build/ffrun $(ARGS)

# Compiling the Java with every warning on is its lint.
CLUSTER_JAVA := bench/hbase/AsyncPuts.java $(wildcard conformance/cluster/testdata/*.java)
cluster-java: cluster-servers
	$(JAVAC) -proc:none -Xlint:all,-path,-classfile -Werror -cp "$$(printf '%s/*:' $(TOOLS)/cluster/*/lib)" -d build/cluster $(CLUSTER_JAVA)

bench-hbase: cluster-java
	go -C bench build -o out/hbase ./hbase
	$(CLUSTER_ENV) scripts/isolated bench/out/hbase $(CURDIR)/build/cluster >bench/out/hbase.samples

bench-storm: cluster-servers
	go -C bench build -o out/storm ./storm
	$(CLUSTER_ENV) scripts/isolated bench/out/storm >bench/out/storm.samples
