package flow

import (
	"bytes"
	"io"

	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// Read gives read a stream of the content, which is valid until it returns.
func (s *Session) Read(f *FlowFile, read func(*io.SectionReader) error) error {
	if !s.owns(f) {
		return s.err
	}
	s.streams++
	defer func() { s.streams-- }()
	return readContent(s.host.flow.store, f.record.Content, read)
}

// Bytes returns the whole content, which must not be changed. Prefer [Session.Read] if it may be large.
func (s *Session) Bytes(f *FlowFile) ([]byte, error) {
	if !s.owns(f) {
		return nil, s.err
	}
	return contentBytes(s.host.flow.store, f.record.Content)
}

// Export copies the content to w.
func (s *Session) Export(f *FlowFile, w io.Writer) error {
	if content := f.record.Content; content != nil && content.Data != nil && s.owns(f) {
		_, err := w.Write(content.Data)
		return err
	}
	return s.Read(f, func(r *io.SectionReader) error {
		_, err := io.CopyN(w, r, r.Size())
		return err
	})
}

// Write replaces the content with what write writes. The old content can be read meanwhile, and stays if write fails.
func (s *Session) Write(f *FlowFile, write func(io.Writer) error) error {
	if !s.owns(f) {
		return s.err
	}
	s.streams++
	defer func() { s.streams-- }()
	return f.replaceContent(s.openSpool().Write(write))
}

// Import replaces the content with all that r holds.
func (s *Session) Import(f *FlowFile, r io.Reader) error {
	return s.Write(f, func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// SetContent replaces the content with data, which the caller must not change afterwards.
func (s *Session) SetContent(f *FlowFile, data []byte) error {
	if !s.owns(f) {
		return s.err
	}
	return f.replaceContent(s.openSpool().Keep(data))
}

func (s *Session) openSpool() store.Spool {
	if s.spool == nil {
		s.spool = s.host.flow.store.NewSpool()
	}
	return s.spool
}

func (f *FlowFile) replaceContent(content *store.Content, err error) error {
	if err != nil {
		return err
	}
	if content.Size == 0 {
		content = nil
	}
	f.edit().Content = content
	return nil
}

func readContent(from store.Store, content *store.Content, read func(*io.SectionReader) error) error {
	if content == nil {
		content = &store.Content{Data: []byte{}}
	}
	if content.Data != nil {
		return read(io.NewSectionReader(bytes.NewReader(content.Data), 0, content.Size))
	}
	r, err := from.Open(content)
	if err != nil {
		return err
	}
	defer r.Close()
	return read(io.NewSectionReader(r, 0, content.Size))
}

func contentBytes(from store.Store, content *store.Content) (data []byte, err error) {
	if content == nil {
		return nil, nil
	}
	if content.Data != nil {
		return content.Data[:content.Size:content.Size], nil
	}
	data = make([]byte, content.Size)
	return data, readContent(from, content, func(r *io.SectionReader) error {
		_, err := io.ReadFull(r, data)
		return err
	})
}
