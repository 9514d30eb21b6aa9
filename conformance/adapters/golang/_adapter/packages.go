package main

import (
	"bytes"
	"errors"
	"io"
	"testing/iotest"

	"github.com/ffgen/ffgen/conformance/adapters/words"
	"github.com/ffgen/ffgen/features"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func takeFormat(w *words.Words) flowfile.Format { return words.Must(flowfile.ParseFormat(w.Next())) }

func unpack(w *words.Words) error {
	limits, format, most := takeLimits(w), takeFormat(w), int64(-1)
	if !w.Skip("all") {
		most = w.Number()
	}
	var reader *flowfile.Reader
	switch data := w.Bytes(); w.Mode {
	case "buffer":
		reader = flowfile.NewBytesReader(data, format)
	case "stream":
		reader = flowfile.NewReader(iotest.OneByteReader(bytes.NewReader(data)), format)
	default:
		reader = flowfile.NewReader(bytes.NewReader(data), format)
	}
	reader.Limits = limits

	var files []*flowfile.FlowFile
	var sizes []int64
	for {
		file, size, err := next(reader, w.Mode, most)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		files, sizes = append(files, file), append(sizes, size)
	}
	w.Say(len(files))
	for i, file := range files {
		sayAttributes(w, &file.Attributes)
		w.Say(sizes[i], words.Hex(file.Content))
	}
	return nil
}

// next takes at most so much content, or all of it if most is negative.
func next(reader *flowfile.Reader, mode string, most int64) (*flowfile.FlowFile, int64, error) {
	if most < 0 && mode != "stream" {
		file, err := reader.NextFlowFile()
		if err != nil {
			return nil, 0, err
		}
		return file, int64(len(file.Content)), nil
	}
	record, err := reader.Next()
	if err != nil {
		return nil, 0, err
	}
	source := record.Content
	if most >= 0 {
		source = io.LimitReader(source, most)
	}
	content, err := io.ReadAll(source)
	return &flowfile.FlowFile{Attributes: record.Attributes, Content: content}, record.Size, err
}

func pack(w *words.Words) error {
	var out bytes.Buffer
	writer := flowfile.NewWriter(&out, takeFormat(w))
	for range w.Number() {
		attributes, size, content := takeAttributes(w), w.Number(), w.Bytes()
		var err error
		if w.Mode == "buffer" {
			err = writer.WriteFlowFile(&flowfile.FlowFile{Attributes: attributes, Content: content})
		} else {
			err = writer.Write(&flowfile.Record{Attributes: attributes, Size: size, Content: iotest.OneByteReader(bytes.NewReader(content))})
		}
		if bad, ok := errors.AsType[*wire.Error](err); ok {
			w.Say(string(bad.Kind))
		} else if err != nil {
			return err
		} else {
			w.Say("ok")
		}
	}
	w.Say(words.Hex(out.Bytes()))
	return nil
}

func restream(w *words.Words) error {
	var out bytes.Buffer
	writer := flowfile.NewWriter(&out, flowfile.V3)
	for record, err := range flowfile.NewReader(bytes.NewReader(w.Bytes()), flowfile.V3).All() {
		var upload features.Upload
		if err == nil {
			err = upload.FromRecord(record)
		}
		if err == nil {
			record, err = upload.ToRecord()
		}
		if err == nil {
			err = writer.Write(record)
		}
		if err != nil {
			return err
		}
	}
	w.Say(words.Hex(out.Bytes()))
	return nil
}
