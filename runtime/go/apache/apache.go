// Package apache lets generated structs pass through Apache Thrift's protocols, for programs that have
// servers or clients built on that library. Only code generated with --go-apache imports it.
//
// A value crosses in its binary form, so that all of its checks stay in its own codec.
package apache

import (
	"context"
	"fmt"
	"reflect"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/ffgen/ffgen/runtime/go/wire"
)

// A Struct is a generated struct that can describe its fields.
type Struct interface {
	wire.Struct
	// ApacheField returns the name and the shape of a field. The name is empty if there is no such field.
	ApacheField(id int16) (string, *Shape)
}

// A Shape is what Apache's protocols need to know of a type beyond its wire type. It is nil if that is nothing.
type Shape struct {
	Binary    bool
	Struct    Struct
	Key, Elem *Shape
}

// Write writes v to p.
func Write(ctx context.Context, p thrift.TProtocol, v Struct) error {
	buffer := thrift.NewTMemoryBuffer()
	if err := new(wire.Writer).Encode(buffer, v); err != nil {
		return err
	}
	c := copier{ctx: ctx, from: binaryProtocol(buffer), to: p}
	return c.value(thrift.STRUCT, &Shape{Struct: v}, unlimited)
}

// Read replaces v with the next value in p.
func Read(ctx context.Context, p thrift.TProtocol, v Struct) error {
	buffer := thrift.NewTMemoryBuffer()
	c := copier{ctx: ctx, from: p, to: binaryProtocol(buffer)}
	if err := c.value(thrift.STRUCT, &Shape{Struct: v}, mostLevels); err != nil {
		return err
	}
	return (&wire.Reader{Borrow: true}).Unmarshal(buffer.Bytes(), v)
}

const (
	// mostLevels protects the stack. It counts containers too, so it is well above the codec's own limit.
	mostLevels = 8 * wire.DefaultDepth
	unlimited  = -1
)

func binaryProtocol(buffer *thrift.TMemoryBuffer) thrift.TProtocol {
	return thrift.NewTBinaryProtocolConf(buffer, &thrift.TConfiguration{MaxMessageSize: wire.DefaultMessageBytes})
}

// A copier moves values from one protocol to another.
type copier struct {
	ctx      context.Context
	from, to thrift.TProtocol
}

func move[T any](ctx context.Context, read func(context.Context) (T, error), write func(context.Context, T) error) error {
	v, err := read(ctx)
	if err != nil {
		return err
	}
	return write(ctx, v)
}

func (c *copier) value(t thrift.TType, shape *Shape, levels int) error {
	if levels == 0 {
		return &wire.Error{Kind: wire.TooDeep, Message: fmt.Sprintf("values nest more than %d deep", mostLevels)}
	}
	if shape == nil {
		shape = new(Shape)
	}
	switch t {
	case thrift.BOOL:
		return move(c.ctx, c.from.ReadBool, c.to.WriteBool)
	case thrift.BYTE:
		return move(c.ctx, c.from.ReadByte, c.to.WriteByte)
	case thrift.I16:
		return move(c.ctx, c.from.ReadI16, c.to.WriteI16)
	case thrift.I32:
		return move(c.ctx, c.from.ReadI32, c.to.WriteI32)
	case thrift.I64:
		return move(c.ctx, c.from.ReadI64, c.to.WriteI64)
	case thrift.DOUBLE:
		return move(c.ctx, c.from.ReadDouble, c.to.WriteDouble)
	case thrift.UUID:
		return move(c.ctx, c.from.ReadUUID, c.to.WriteUUID)
	case thrift.STRING:
		if shape.Binary {
			return move(c.ctx, c.from.ReadBinary, c.to.WriteBinary)
		}
		return move(c.ctx, c.from.ReadString, c.to.WriteString)
	case thrift.STRUCT:
		if shape.Struct == nil {
			return &wire.Error{Kind: wire.WrongType, Message: "a value is a struct, which is not what the IDL has"}
		}
		return c.fields(shape.Struct, levels-1)
	case thrift.LIST:
		return c.elements(shape, levels-1, c.from.ReadListBegin, c.to.WriteListBegin, c.from.ReadListEnd, c.to.WriteListEnd)
	case thrift.SET:
		return c.elements(shape, levels-1, c.from.ReadSetBegin, c.to.WriteSetBegin, c.from.ReadSetEnd, c.to.WriteSetEnd)
	case thrift.MAP:
		return c.entries(shape, levels-1)
	default:
		return &wire.Error{Kind: wire.Malformed, Message: fmt.Sprintf("%d is not the code of a Thrift type", t)}
	}
}

// end closes a value on both sides, unless it has failed.
func (c *copier) end(err error, read, write func(context.Context) error) error {
	if err == nil {
		err = read(c.ctx)
	}
	if err == nil {
		err = write(c.ctx)
	}
	return err
}

func (c *copier) fields(s Struct, levels int) error {
	_, err := c.from.ReadStructBegin(c.ctx)
	if err == nil {
		err = c.to.WriteStructBegin(c.ctx, reflect.TypeOf(s).Elem().Name())
	}
	for err == nil {
		var t thrift.TType
		var id int16
		if _, t, id, err = c.from.ReadFieldBegin(c.ctx); err != nil {
			return err
		} else if t == thrift.STOP {
			return c.end(c.to.WriteFieldStop(c.ctx), c.from.ReadStructEnd, c.to.WriteStructEnd)
		}
		name, shape := s.ApacheField(id)
		if name == "" {
			err = c.end(c.from.Skip(c.ctx, t), c.from.ReadFieldEnd, func(context.Context) error { return nil })
		} else if err = c.to.WriteFieldBegin(c.ctx, name, t, id); err == nil {
			err = c.end(c.value(t, shape, levels), c.from.ReadFieldEnd, c.to.WriteFieldEnd)
		}
	}
	return err
}

func (c *copier) elements(
	shape *Shape, levels int,
	readBegin func(context.Context) (thrift.TType, int, error), writeBegin func(context.Context, thrift.TType, int) error,
	readEnd, writeEnd func(context.Context) error,
) error {
	elem, count, err := readBegin(c.ctx)
	if err == nil {
		err = writeBegin(c.ctx, elem, count)
	}
	for i := 0; i < count && err == nil; i++ {
		err = c.value(elem, shape.Elem, levels)
	}
	return c.end(err, readEnd, writeEnd)
}

func (c *copier) entries(shape *Shape, levels int) error {
	key, elem, count, err := c.from.ReadMapBegin(c.ctx)
	if err == nil {
		err = c.to.WriteMapBegin(c.ctx, key, elem, count)
	}
	for i := 0; i < count && err == nil; i++ {
		if err = c.value(key, shape.Key, levels); err == nil {
			err = c.value(elem, shape.Elem, levels)
		}
	}
	return c.end(err, c.from.ReadMapEnd, c.to.WriteMapEnd)
}
