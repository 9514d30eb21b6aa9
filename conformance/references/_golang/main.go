// Apache Thrift's Go library, with the code that its compiler generates for the FlowFile IDL.
package main

import (
	"context"
	"errors"

	"github.com/apache/thrift/lib/go/thrift"

	"reference/flowfile"
	"reference/words"
)

var errUnsupported = errors.New("unsupported")

var protocols = map[string]thrift.TProtocolFactory{
	"binary":  thrift.NewTBinaryProtocolFactoryConf(nil),
	"compact": thrift.NewTCompactProtocolFactoryConf(nil),
	"json":    thrift.NewTJSONProtocolFactory(),
}

func main() {
	words.Serve(answer, func(err error) string {
		if errors.Is(err, errUnsupported) {
			return "unsupported"
		}
		return words.Failed(err)
	})
}

func answer(w *words.Words) error {
	ctx, buffer := context.Background(), thrift.NewTMemoryBuffer()
	switch {
	case w.Request == "hello":
		w.Say("decode/buffer", "encode/buffer")
		return nil
	case w.Request == "encode":
		out := protocols[w.Next()].GetProtocol(buffer)
		err := errors.Join(take(w).Write(ctx, out), out.Flush(ctx))
		w.Say(words.Hex(buffer.Bytes()))
		return err
	case w.Skip("0,0,0,0"):
		in, value := protocols[w.Next()].GetProtocol(buffer), empty(w.Next())
		buffer.Write(w.Bytes())
		err := value.Read(ctx, in)
		say(w, value)
		return err
	default:
		return errUnsupported
	}
}

func empty(name string) thrift.TStruct {
	return map[string]thrift.TStruct{
		"FlowFile":                  flowfile.NewThriftFlowFile(),
		"FlowFileRequest":           flowfile.NewFlowFileRequest(),
		"FlowFileReply":             flowfile.NewFlowFileReply(),
		"RecordSet":                 flowfile.NewRecordSet(),
		"InvalidOperationException": flowfile.NewInvalidOperationException(),
	}[name]
}

func take(w *words.Words) thrift.TStruct {
	switch w.Next() {
	case "FlowFile":
		return takeFlowFile(w)
	case "FlowFileRequest":
		return &flowfile.FlowFileRequest{ID: w.Number(), FlowFile: takeFlowFile(w)}
	case "FlowFileReply":
		return &flowfile.FlowFileReply{ResponseCode: flowfile.ResponseCode(w.Number()), ID: w.Number(), FlowFile: takeFlowFile(w)}
	case "RecordSet":
		set := &flowfile.RecordSet{}
		for range w.Number() {
			set.FlowFiles = append(set.FlowFiles, takeFlowFile(w))
		}
		return set
	default:
		return &flowfile.InvalidOperationException{Code: int32(w.Number()), Description: w.Text()}
	}
}

func takeFlowFile(w *words.Words) *flowfile.ThriftFlowFile {
	if w.Skip("-") {
		return nil
	}
	attributes := map[string]string{}
	for range w.Number() {
		attributes[w.Text()] = w.Text()
	}
	return &flowfile.ThriftFlowFile{Attributes: attributes, Content: w.Bytes()}
}

func say(w *words.Words, value thrift.TStruct) {
	switch v := value.(type) {
	case *flowfile.ThriftFlowFile:
		if v == nil {
			w.Say("-")
			return
		}
		w.Say(len(v.Attributes))
		for key, value := range v.Attributes {
			w.Say(words.Hex(key), words.Hex(value))
		}
		w.Say(words.Hex(v.Content))
	case *flowfile.FlowFileRequest:
		w.Say(v.ID)
		say(w, v.FlowFile)
	case *flowfile.FlowFileReply:
		w.Say(int64(v.ResponseCode), v.ID)
		say(w, v.FlowFile)
	case *flowfile.RecordSet:
		w.Say(len(v.FlowFiles))
		for _, file := range v.FlowFiles {
			say(w, file)
		}
	case *flowfile.InvalidOperationException:
		w.Say(v.Code, words.Hex(v.Description))
	}
}
