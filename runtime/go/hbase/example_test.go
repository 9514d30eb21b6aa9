package hbase_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ffgen/ffgen/runtime/go/hbase"
	"github.com/ffgen/ffgen/runtime/go/hbase/hbasetest"
)

func Example() {
	var memory hbasetest.Memory
	memory.CreateTable("pages", "f")
	client, err := hbase.Open(hbase.Options{Backend: &memory}) // or Quorum: "zk1,zk2,zk3"
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	defer client.Close(ctx)

	visit := &hbase.Mapper{
		Kind: hbase.Increment, Table: hbase.Const("pages"), Row: hbase.Field("url"),
		Family: hbase.Const("f"), Qualifier: hbase.Const("visits"),
	}
	futures, err := client.SubmitMapped(ctx, hbase.Fields{"url": "/home"}, visit)
	if err != nil {
		log.Fatal(err)
	}
	result, err := futures[0].Wait(ctx)
	fmt.Println(result.Count, err)
	// Output: 1 <nil>
}
