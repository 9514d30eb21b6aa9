module github.com/ffgen/ffgen/bench

go 1.26.0

require (
	github.com/apache/thrift v0.25.0
	github.com/cloudwego/gopkg v0.2.0
	github.com/ffgen/ffgen v0.0.0
	github.com/google/go-cmp v0.7.0
)

require (
	github.com/bytedance/gopkg v0.1.4 // indirect
	golang.org/x/crypto v0.62.0 // indirect
	software.sslmate.com/src/go-pkcs12 v0.8.0 // indirect
)

replace github.com/ffgen/ffgen => ../
