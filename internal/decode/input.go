package decode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/internal/suggest"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// A Parquet file starts with its magic, and ends with its footer, the footer's size and the magic again.
const (
	parquetMagic   = "PAR1"
	parquetTrailer = 4 + len(parquetMagic)
	// ParquetFooter is the type of a Parquet file's footer.
	ParquetFooter = "FileMetaData"
)

var errTooLarge = fmt.Errorf("the input is over %d bytes, the limit for one Thrift value", wire.DefaultMessageBytes)

// Read returns the Thrift data in a file: its footer if it is a Parquet file, and otherwise all of it.
func Read(file *os.File) (data []byte, isFooter bool, err error) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if footer, err := parquetFooter(file, info.Size()); footer != nil || err != nil {
			return footer, true, err
		} else if info.Size() > wire.DefaultMessageBytes {
			return nil, false, errTooLarge
		}
	}
	data, err = io.ReadAll(io.LimitReader(file, wire.DefaultMessageBytes+1))
	if err != nil {
		return nil, false, err
	} else if len(data) > wire.DefaultMessageBytes {
		return nil, false, errTooLarge
	}
	if footer, err := parquetFooter(bytes.NewReader(data), int64(len(data))); footer != nil || err != nil {
		return footer, true, err
	}
	return data, false, nil
}

// parquetFooter returns nil for any other kind of file. No Thrift struct ends with the magic.
func parquetFooter(file io.ReaderAt, size int64) ([]byte, error) {
	var trailer [parquetTrailer]byte
	end := size - int64(parquetTrailer)
	if _, err := file.ReadAt(trailer[:], end); err != nil || string(trailer[4:]) != parquetMagic {
		return nil, nil
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	if length > min(end, wire.DefaultMessageBytes) {
		return nil, errors.New("this looks like a Parquet file, but the size of its footer is wrong")
	}
	footer := make([]byte, length)
	_, err := file.ReadAt(footer, end-length)
	return footer, err
}

// FindStruct returns the struct named T or file.T. A plain name prefers the file that was named.
func FindStruct(program *model.Program, name string) (*model.Struct, error) {
	var found *model.Struct
	var names []string
	for _, file := range program.Files { // each comes after those that it includes
		for _, s := range file.Structs {
			names = append(names, s.Name)
			if name == s.Name || name == s.CodeName() || name == file.Name+"."+s.Name {
				found = s
			}
		}
	}
	if found == nil {
		return nil, fmt.Errorf("the IDL has no struct %q%s", name, suggest.DidYouMean(name, names))
	}
	return found, nil
}
