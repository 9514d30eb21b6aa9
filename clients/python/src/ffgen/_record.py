"""A FlowFile whose content is a stream."""

from __future__ import annotations

import dataclasses
import io
import typing
from collections.abc import Iterator

from ffgen._errors import DataError, ErrorKind
from ffgen._options import Attributes
from ffgen._streams import CHUNK, Stream, read_some


@dataclasses.dataclass(slots=True, eq=False)
class Record:
    """A FlowFile whose content is a stream, and so may be of any size.

    Attributes:
        attributes: Names and values, in order.
        size: The length of the content in bytes.
        content: A binary file object with exactly that many bytes left. One that came from
            a `PackageReader` can be read until the reader moves on.
    """

    attributes: Attributes
    size: int
    content: Stream


def record_chunks(header: bytes, record: Record) -> Iterator[bytes]:
    """Yields the header and the content, but the last piece only once the size proves right."""
    held, left = header, record.size
    while left:
        chunk = read_some(record.content.read, min(left, 4 * CHUNK))
        if not chunk:
            raise _wrong_size(f"the content is {left} bytes shorter than declared")
        left -= len(chunk)
        yield held
        held = chunk
    if read_some(record.content.read, 1):
        raise _wrong_size(f"the content is longer than the {record.size} bytes declared")
    yield held


def _wrong_size(detail: str) -> DataError:
    return DataError(ErrorKind.CONTENT_SIZE, detail, path="content")


class ContentSource(typing.Protocol):
    """Gives out the content of numbered records."""

    def read_content(self, record: int, most: int, fill: bool) -> bytes: ...

    def peek_content(self, record: int) -> bytes: ...


class Content(io.BufferedIOBase):
    """The content of one record of a package, as a file object."""

    def __init__(self, source: ContentSource, record: int) -> None:
        self._source = source
        self._record = record

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> bytes:
        return self._take(-1 if size is None else size, fill=True)

    def read1(self, size: int = -1, /) -> bytes:
        return self._take(CHUNK if size < 0 else size, fill=False)

    def peek(self, size: int = 0, /) -> bytes:
        """Returns bytes without taking them. `readline` would else read a byte at a time."""
        return self._source.peek_content(self._record)

    def _take(self, most: int, *, fill: bool) -> bytes:
        if self.closed:
            raise DataError(ErrorKind.UNUSABLE, "the content is closed", 0, "content", self._record)
        return self._source.read_content(self._record, most, fill)
