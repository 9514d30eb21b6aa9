# What the harness in conformance/nifi reads from its environment.
NIFI_ENV = FFGEN_TOOLS=$(TOOLS) FFGEN_MVN=$(MVN) FFGEN_JAVA21=$(JAVA21) FFGEN_JAVA=$(dir $(JAVAC))java

.PHONY: nifi-servers
nifi-servers:
	$(NIFI_ENV) go run ./conformance/nifi/assemble
