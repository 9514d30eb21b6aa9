LINT += lint-go-adapter
TEST += test-conform
CONFORMANCE += conformance-references

REFERENCES := conformance/references
REFERENCE_JARS := $(TOOLS)/reference-jars
APACHE_PYTHON := $(TOOLS)/apache-python
APACHE_PERL := $(TOOLS)/apache-perl

# What the recipes in conformance/adapters read. Each language adds what else it needs, and its prerequisites to adapter-tools.
ADAPTER_ENV += FFGEN_JAVAC=$(JAVAC) FFGEN_JAVA=$(dir $(JAVAC))java FFGEN_DOTNET=$(DOTNET)
REFERENCE_ENV = FFGEN_THRIFT=$(THRIFT) FFGEN_JAVA21=$(JAVA21) FFGEN_JAVAC21=$(dir $(JAVA21))javac \
	FFGEN_REFERENCE_JARS='$(REFERENCE_JARS)/*' FFGEN_APACHE_PYTHON=$(APACHE_PYTHON)/bin/python FFGEN_PERL5LIB=$(APACHE_PERL)/lib
VERIFY = $(ADAPTER_ENV) $(REFERENCE_ENV) go run ./conformance/verify

.PHONY: adapter-tools reference-tools record

adapter-tools:
reference-tools: $(REFERENCE_JARS)/.installed $(APACHE_PYTHON)/.installed $(APACHE_PERL)/.installed

# The Go adapter compiles only beside the code that is generated for it.
lint-go-adapter:
	rm -rf build/go-adapter
	$(FFGEN) conform --lang go --cache build/go-adapter --run thrift/constants > /dev/null
	cd build/go-adapter/go-*/ && $(GOLANGCI_LINT) run ./adapter

test-conform: adapter-tools
	$(ADAPTER_ENV) $(FFGEN) conform --cache build/adapters $(ARGS)

conformance-references: adapter-tools reference-tools
	$(VERIFY) $(ARGS)

# Fills in the "recorded" lines of the cases.
record: reference-tools
	$(VERIFY) -record conformance/corpus

$(REFERENCE_JARS)/.installed: $(REFERENCES)/pom.xml
	rm -rf $(@D)
	$(MVN) -q -B -f $< dependency:copy-dependencies -DoutputDirectory=$(@D)
	touch $@

$(APACHE_PYTHON)/.installed: $(REFERENCES)/requirements.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install -q -r $<
	touch $@

# Debian's packages are unpacked and not installed, so this needs no root, and leaves the system's lists alone.
PRIVATE_APT = apt-get -qq -o Dir::State::Lists=$(APACHE_PERL)/lists -o Dir::Cache=$(APACHE_PERL)/cache -o Debug::NoLocking=true
$(APACHE_PERL)/.installed: $(REFERENCES)/debian-packages.txt
	rm -rf $(@D)
	mkdir -p $(@D)/{lib,lists/partial,cache}
	$(PRIVATE_APT) update
	cd $(@D) && xargs $(PRIVATE_APT) download < $(abspath $<) && for package in *.deb; do dpkg-deb -x "$$package" .; done
	cp -R $(@D)/usr/share/perl5/* $(@D)/usr/lib/*/perl5/*/* $(@D)/lib
	touch $@
