GENERATE += generate-el
LINT += lint-el
CONFORMANCE += conformance-el
BENCH += el

EL_JARS := $(TOOLS)/el-jars
EL_CLASSES := $(CURDIR)/build/el/classes
EL_JAVA = $(JAVA21) -cp '$(EL_CLASSES):$(EL_JARS)/*'
EL_TEST = EL_ORACLE_JAVA=$(JAVA21) EL_ORACLE_CLASSPATH='$(EL_CLASSES):$(EL_JARS)/*' go test -count=1 ./conformance/el

$(EL_JARS)/pom.xml: conformance/el/oracle/pom.xml
	cmp -s $< $@ || { rm -rf $(EL_JARS) && $(MVN) -q -B -f $< dependency:copy-dependencies -DoutputDirectory=$(EL_JARS); }
	cp $< $@

$(EL_CLASSES)/Oracle.class: $(wildcard conformance/el/oracle/*.java bench/el/*.java) $(EL_JARS)/pom.xml
	rm -rf $(EL_CLASSES)
	$(JAVA21) com.sun.tools.javac.Main -proc:full -Xlint:all,-processing,-path -Werror -encoding UTF-8 \
		-cp $$(printf '%s:' $(EL_JARS)/*.jar) -d $(EL_CLASSES) $(filter %.java,$^)

lint-el: $(EL_CLASSES)/Oracle.class

generate-el:
	go test ./runtime/go/el -run TestReference -update

# Compares the recorded answers with NiFi's again, then tries random expressions. ARGS="-seed N" gives others.
conformance-el: $(EL_CLASSES)/Oracle.class
	$(EL_TEST) -v -run NiFi $(ARGS)

.PHONY: el-record el-tables

el-record: $(EL_CLASSES)/Oracle.class
	$(EL_TEST) -run TestRecordAgainstNiFi -update

# The names of time zones follow the JDK's version, so these tables are not part of `make generate`.
el-tables: $(EL_CLASSES)/Oracle.class
	$(EL_JAVA) Tables zones >runtime/go/el/internal/javatime/zones.tsv
	$(EL_JAVA) Tables entities >runtime/go/el/entities.tsv

# JMH passes on the JVM's warnings about sun.misc.Unsafe among its output.
bench-el: $(EL_CLASSES)/Oracle.class
	go -C bench test -c -o out/el.test ./el
	go -C bench build -o out/samples ./samples
	cd bench/el && { for fork in $$(seq $(BENCH_FORKS)); do \
		../out/el.test -test.bench . -test.count 6 -test.benchtime $(BENCH_MS)ms | ../out/samples; done; \
		$(EL_JAVA) el.Twin | sed '/^WARNING: /d'; } >../out/el.samples
