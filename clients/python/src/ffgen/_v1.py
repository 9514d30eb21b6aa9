"""The V1 format: a tar for each record, with the attributes as Java's XML properties."""

import io
import tarfile
from typing import Any

from ffgen import _properties
from ffgen._errors import WRITE_FAULTS, DataError, ErrorKind, as_data_error
from ffgen._options import Attributes
from ffgen.wire import UNBOUNDED, Reader, Writer

MEDIA_TYPE = "application/flowfile-v1"

_ATTRIBUTES = "flowfile.attributes"
_CONTENT = "flowfile.content"
_BLOCK = tarfile.BLOCKSIZE
# Room for a tar header with the extended headers that may come before it.
_ENTRY_BYTES = 16 * _BLOCK


def write_header(out: Writer, attributes: Attributes, size: int) -> None:
    """Adds all that comes before the content."""
    try:
        document = _properties.encode(attributes)
    except WRITE_FAULTS as error:
        raise as_data_error(error).within("attributes") from None
    out.append(_entry(_ATTRIBUTES, len(document)))
    out.append(document)
    out.append(bytes(-len(document) % _BLOCK))
    out.append(_entry(_CONTENT, size))


def trailer(size: int) -> bytes:
    """What follows content of this size: padding, and the two empty blocks that end a tar."""
    return bytes(-size % _BLOCK + 2 * _BLOCK)


def _entry(name: str, size: int) -> bytes:
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf(tarfile.GNU_FORMAT)


def read_header(r: Reader) -> tuple[Attributes, int]:
    """Reads all that comes before the content, and returns the attributes and its size."""
    part = "signature"
    try:
        length = _read_entry(r, _ATTRIBUTES)
        part = "attributes"
        start = r.offset()
        r.bound(r.limits.header_bytes)
        attributes = _properties.decode(r.take(length), r.limits.attributes, start)
        r.bound(UNBOUNDED)
        r.skip(-length % _BLOCK)
        part = "content"
        return attributes, _read_entry(r, _CONTENT)
    except DataError as error:
        error.within(part)
        raise


def skip_trailer(r: Reader, size: int) -> None:
    """Moves from the end of the content to the next tar, or to the end of the input."""
    try:
        r.skip(-size % _BLOCK)
        # An entry starts with its name, so a zero byte starts a block that ends or pads the tar.
        while not r.at_end() and r.data[r.pos] == 0:
            if any(r.take(_BLOCK)):
                raise r.fault(ErrorKind.MALFORMED, "a tar entry has no name", _BLOCK)
    except DataError as error:
        error.within("content")
        raise


class _EntryFile(io.RawIOBase):
    """Shows tarfile the input from the reader's position on."""

    def __init__(self, r: Reader) -> None:
        self._reader = r
        self._start = r.offset()

    def read(self, size: int = -1, /) -> bytes:
        return self._reader.take(max(size, 0))

    def tell(self) -> int:
        return self._reader.offset() - self._start


def _read_entry(r: Reader, name: str) -> int:
    start = r.offset()
    r.bound(_ENTRY_BYTES)
    file: Any = _EntryFile(r)
    try:
        entry = next(iter(tarfile.TarFile(fileobj=file)), None)
    except DataError:
        raise
    except (tarfile.TarError, ValueError, IndexError):
        entry = None
    r.bound(UNBOUNDED)
    if entry is None or entry.name != name or not entry.isreg() or entry.issparse():
        raise DataError(ErrorKind.MALFORMED, f"expected the tar entry {name}", start)
    if entry.size < 0:
        raise DataError(ErrorKind.MALFORMED, "a length is negative", start)
    return entry.size
