TEST += test-idl

# Apache's compiler judges how we read the public IDL files.
test-idl:
	FFGEN_THRIFT=$(THRIFT) go test ./generator -run AgreesWithApache
