package main

import (
	"github.com/ffgen/ffgen/conformance/adapters/words"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

func takeAttributes(w *words.Words) (attributes flowfile.Attributes) {
	for range w.Number() {
		attributes.Set(w.Text(), w.Text())
	}
	return attributes
}

func takeFlowFile(w *words.Words) *flowfile.FlowFile {
	if w.Skip("-") {
		return nil
	}
	return &flowfile.FlowFile{Attributes: takeAttributes(w), Content: w.Bytes()}
}

func takeRequest(w *words.Words) *flowfile.FlowFileRequest {
	return &flowfile.FlowFileRequest{ID: w.Number(), FlowFile: takeFlowFile(w)}
}

func takeValue(w *words.Words) value {
	switch w.Next() {
	case "FlowFile":
		return takeFlowFile(w)
	case "FlowFileRequest":
		return takeRequest(w)
	case "FlowFileReply":
		return &flowfile.FlowFileReply{ResponseCode: flowfile.ResponseCode(w.Number()), ID: w.Number(), FlowFile: takeFlowFile(w)}
	case "RecordSet":
		set := &flowfile.RecordSet{}
		for range w.Number() {
			set.FlowFiles = append(set.FlowFiles, *takeFlowFile(w))
		}
		return set
	default:
		return &flowfile.InvalidOperationException{Code: int32(w.Number()), Description: w.Text()}
	}
}

func sayAttributes(w *words.Words, attributes *flowfile.Attributes) {
	w.Say(attributes.Len())
	for key, value := range attributes.All() {
		w.Say(words.Hex(key), words.Hex(value))
	}
}

func sayValue(w *words.Words, v value) {
	switch v := v.(type) {
	case *flowfile.FlowFile:
		if v == nil {
			w.Say("-")
			return
		}
		sayAttributes(w, &v.Attributes)
		w.Say(words.Hex(v.Content))
	case *flowfile.FlowFileRequest:
		w.Say(v.ID)
		sayValue(w, v.FlowFile)
	case *flowfile.FlowFileReply:
		w.Say(int32(v.ResponseCode), v.ID)
		sayValue(w, v.FlowFile)
	case *flowfile.RecordSet:
		w.Say(len(v.FlowFiles))
		for i := range v.FlowFiles {
			sayValue(w, &v.FlowFiles[i])
		}
	case *flowfile.InvalidOperationException:
		w.Say(v.Code, words.Hex(v.Description))
	}
}
