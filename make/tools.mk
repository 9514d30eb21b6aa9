# A tool is looked up, and installed if need be, the first time that a recipe names it.
TOOLS := $(CURDIR)/.tools
find = $(or $(shell scripts/find-tool $(1)),$(error $(1) is not available))
once = $(eval $(1) := $(call find,$(2)))$($(1))

PYTHON = $(call once,PYTHON,python)
JAVAC = $(call once,JAVAC,javac)
JAVA21 = $(call once,JAVA21,java21)
MVN = $(call once,MVN,mvn)
THRIFT = $(call once,THRIFT,thrift)
DOTNET = $(call once,DOTNET,dotnet)
GOLANGCI_LINT = $(call once,GOLANGCI_LINT,golangci-lint)

FFGEN := go run ./cmd/ffgen

export DOTNET_CLI_TELEMETRY_OPTOUT := 1
export DOTNET_NOLOGO := 1
