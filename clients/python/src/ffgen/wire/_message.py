"""What comes before and after one whole Thrift value."""

import codecs
from collections.abc import Callable
from typing import TypeVar

from ffgen._errors import ErrorKind
from ffgen._options import JSON, Limits, Protocol
from ffgen._streams import PeekingSource, Readable, Source
from ffgen.wire._reader import Reader

_T = TypeVar("_T")


def open_buffer(data: bytes | bytearray | memoryview, protocol: Protocol, limits: Limits) -> Reader:
    """Starts on a value that fills a buffer."""
    r = Reader(
        data if isinstance(data, bytes) else bytes(data),
        limits,
        limits.message_bytes,
        None,
    )
    if protocol is JSON:
        _skip_byte_order_mark(r)
    return r


def close_buffer(r: Reader, protocol: Protocol) -> None:
    """Refuses bytes after the value."""
    if r.pos != len(r.data) and (protocol is not JSON or r.data[r.pos :].strip(b" \t\r\n")):
        raise r.fault(ErrorKind.MALFORMED, f"{len(r.data) - r.pos} bytes follow the value")


def read_buffer(
    data: bytes, read: Callable[[Reader], _T], protocol: Protocol, limits: Limits
) -> _T:
    """Reads whatever fills a buffer."""
    r = open_buffer(data, protocol, limits)
    value = read(r)
    close_buffer(r, protocol)
    return value


def open_stream(stream: Readable, protocol: Protocol, limits: Limits) -> Reader:
    """Starts on the next value of a stream."""
    source = PeekingSource(stream) if hasattr(stream, "peek") else Source(stream)
    r = Reader(b"", limits, limits.message_bytes, source)
    if protocol is JSON:
        _skip_byte_order_mark(r)
    return r


def close_stream(r: Reader) -> None:
    """Leaves the stream just after the value."""
    if r.source is not None:
        r.source.release(len(r.data) - r.pos)


def _skip_byte_order_mark(r: Reader) -> None:
    if not r.at_end() and r.data[0] == codecs.BOM_UTF8[0]:
        r.expect(codecs.BOM_UTF8)
