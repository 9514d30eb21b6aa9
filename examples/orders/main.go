// Orders packs a typed FlowFile, as NiFi's UnpackContent reads it, and reads it back.
package main

//go:generate go tool ffgen generate orders.thrift

import (
	"bytes"
	"fmt"
	"log"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

func main() {
	var pkg bytes.Buffer
	if err := write(&pkg); err != nil {
		log.Fatal(err)
	}
	if err := read(&pkg); err != nil {
		log.Fatal(err)
	}
}

func write(pkg *bytes.Buffer) error {
	order := OrderFile{Filename: "order-7", Region: "north", Order: &Order{ID: 7, Items: []string{"tea"}}}
	file, err := order.ToFlowFile()
	if err != nil {
		return err
	}
	return flowfile.NewWriter(pkg, flowfile.V3).WriteFlowFile(file)
}

func read(pkg *bytes.Buffer) error {
	file, err := flowfile.NewReader(pkg, flowfile.V3).NextFlowFile()
	if err != nil {
		return err
	}
	var order OrderFile
	if err := order.FromFlowFile(file); err != nil {
		return err
	}
	fmt.Println(file.Attributes.Value("order.region"), order.Order.ID, order.Order.Items)
	return nil
}
