package listenhttp

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/ffgen/ffgen/internal/spool"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
	"github.com/ffgen/ffgen/runtime/go/internal/serving"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const maxParts = 10_000

// errStopped ends the reading of a body whose records are no longer wanted.
var errStopped = errors.New("stopped")

// records gives what a POST holds, with the attributes that its headers add.
func (h *Handler) records(body io.Reader, r *http.Request) iter.Seq2[*flowfile.Record, error] {
	copied, filename := h.copiedHeaders(r.Header), headerText(r.Header.Get(sitetosite.HeaderFilename))
	return func(yield func(*flowfile.Record, error) bool) {
		err := h.readBody(body, r, func(record *flowfile.Record) error {
			record.Attributes.Insert(copied.All())
			if filename != "" && strings.TrimSpace(record.Attributes.Value(flowfile.AttrFilename)) == "" {
				record.Attributes.Set(flowfile.AttrFilename, filename)
			}
			if !yield(record, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

func (h *Handler) copiedHeaders(header http.Header) (copied flowfile.Attributes) {
	if h.headers == nil {
		return copied
	}
	never := []string{"authorization", "proxy-authorization", "cookie", sitetosite.HeaderFilename}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if lower := strings.ToLower(name); h.headers(lower) && !slices.Contains(never, lower) {
			copied.Set(lower, headerText(header.Get(name)))
		}
	}
	return copied
}

// headerText makes a header fit to be an attribute, which must be UTF-8.
func headerText(value string) string { return strings.ToValidUTF8(value, "\uFFFD") }

func (h *Handler) readBody(body io.Reader, r *http.Request, emit func(*flowfile.Record) error) (err error) {
	size := r.ContentLength
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); {
	case encoding == "gzip" || strings.EqualFold(r.Header.Get(sitetosite.HeaderGzipped), "true"):
		if body, err = gzip.NewReader(body); err != nil {
			return fmt.Errorf("gzip: %w", err)
		}
		size = -1
	case encoding != "" && encoding != "identity":
		return fmt.Errorf("the Content-Encoding %q is not gzip", encoding)
	}
	body = &bounded{body, h.rules.MaxBytes, &h.rules}

	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch mediaType {
	case "multipart/form-data":
		return readParts(multipart.NewReader(body, parameters["boundary"]), emit)
	case "application/flowfile":
		return readPackage(body, flowfile.V1, emit)
	}
	for _, format := range formats {
		if mediaType == format.MediaType() {
			return readPackage(body, format, emit)
		}
	}
	if size >= 0 {
		return emitWhole(&flowfile.Record{Size: size, Content: body}, emit)
	}
	var held spool.Buffer
	defer held.Reset()
	if size, err = io.Copy(&held, body); err != nil {
		return err
	}
	if body, err = held.Reader(); err != nil {
		return err
	}
	return emitWhole(&flowfile.Record{Size: size, Content: body}, emit)
}

func readPackage(body io.Reader, format flowfile.Format, emit func(*flowfile.Record) error) error {
	for record, err := range flowfile.NewReader(body, format).All() {
		if err == nil {
			err = emit(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// emitWhole reads what the sink leaves of the content, so that a cut shows and the next part starts in its place.
func emitWhole(record *flowfile.Record, emit func(*flowfile.Record) error) error {
	content := record.Content
	if err := emit(record); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, content)
	return err
}

func readParts(form *multipart.Reader, emit func(*flowfile.Record) error) error {
	var held spool.Buffer
	defer held.Reset()
	var records []*flowfile.Record
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the form was cut
			break
		} else if err != nil {
			return err
		} else if len(records) == maxParts {
			return fmt.Errorf("%w of %d parts", transport.ErrTooLarge, maxParts)
		}
		size, err := io.Copy(&held, part)
		if err != nil {
			return err
		}
		record := &flowfile.Record{Size: size}
		for _, pair := range [][2]string{
			{"size", strconv.FormatInt(record.Size, 10)},
			{"content.type", part.Header.Get("Content-Type")},
			{"name", part.FormName()},
			{"filename", part.FileName()},
			{"fragments.sequence.number", strconv.Itoa(len(records) + 1)},
		} {
			if pair[1] != "" {
				record.Attributes.Set("http.multipart."+pair[0], strings.Clone(headerText(pair[1][:min(len(pair[1]), 4096)])))
			}
		}
		records = append(records, record)
	}
	contents, err := held.Reader()
	if err != nil {
		return err
	}
	for _, record := range records {
		record.Attributes.Set("http.multipart.fragments.total.number", strconv.Itoa(len(records)))
		record.Content = io.LimitReader(contents, record.Size)
		if err := emitWhole(record, emit); err != nil {
			return err
		}
	}
	return nil
}

// bounded fails once more than its room has been read, which is what stops a gzip bomb.
type bounded struct {
	io.Reader
	room  int64
	rules *serving.Rules
}

func (b *bounded) Read(buffer []byte) (int, error) {
	n, err := b.Reader.Read(buffer)
	if b.room -= int64(n); b.room < 0 {
		return 0, b.rules.TooLarge()
	}
	return n, err
}
