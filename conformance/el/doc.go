// Package el holds the tests that compare runtime/go/el with NiFi's own nifi-expression-language.
//
// testdata/answers.jsonl records what NiFi said to the expressions of testdata/expressions.txt, to each function
// on several subjects, and to random chains from one seed. `go test` compares ours with that record and needs no Java.
// `make conformance-el` asks NiFi again, and adds chains from a fresh seed. `make el-record` rewrites the record.
package el
