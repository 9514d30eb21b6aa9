.PHONY: dist-python dist-java dist-dotnet

# The sdist, the plain wheel, and the wheel compiled for this machine.
dist-python: python-venv
	$(call copy-sdk,build/python/dist)
	$(VENV_PYTHON) -m build --no-isolation --outdir dist build/python/dist
	FFGEN_COMPILE=1 $(VENV_PYTHON) -m build --no-isolation --wheel --outdir dist build/python/dist

dist-java:
	$(JAVA_MAVEN) -f clients/java -P release -DskipTests package
	mkdir -p dist
	cp clients/java/*/target/ffgen*.jar dist/

dist-dotnet:
	for project in clients/dotnet clients/dotnet/Extensions; do \
	    $(DOTNET) pack $$project $(DOTNET_FLAGS) -p:AllRuntimes=true --output dist; \
	done
