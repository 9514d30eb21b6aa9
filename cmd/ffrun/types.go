package main

import (
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/hbase/hbaseflow"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

// types returns the processors that a flow file may name.
func types() flow.Registry { return processors.Registry().Add(hbaseflow.Types()...) }
