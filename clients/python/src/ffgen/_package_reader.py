"""Reads packages: generated headers, with the content streamed between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, final

from ffgen import _records, _v1
from ffgen._errors import DataError, ErrorKind
from ffgen._flowfile import FlowFile
from ffgen._options import (
    DEFAULT_LIMITS,
    V1,
    V2,
    V3,
    Attributes,
    Format,
    Limits,
    unknown_choice,
)
from ffgen._record import Content, Record
from ffgen._streams import GreedySource, Readable
from ffgen.wire import UNBOUNDED, Reader

_PEEK: Final = 512


def unpack(
    package: bytes | bytearray | memoryview,
    format: Format = V3,
    limits: Limits = DEFAULT_LIMITS,
) -> list[FlowFile]:
    """Returns the FlowFiles of a package that is in memory."""
    r = Reader(
        package if isinstance(package, bytes) else bytes(package),
        limits,
        UNBOUNDED,
        None,
    )
    flow_files: list[FlowFile] = []
    try:
        while True:
            attributes, size = _read_header(r, format)
            content = _take_content(r, size)
            if format is V1:
                _v1.skip_trailer(r, size)
            flow_files.append(FlowFile(attributes, content))
            if r.pos == r.end:
                return flow_files
    except DataError as error:
        error.record = len(flow_files) + 1
        raise


def _read_header(r: Reader, format: Format) -> tuple[Attributes, int]:
    if format is V3:
        return _records.read_v3(r)
    if format is V2:
        return _records.read_v2(r)
    if format is V1:
        return _v1.read_header(r)
    raise unknown_choice(format, "Format")


def _take_content(r: Reader, size: int) -> bytes:
    try:
        return r.take(size)
    except DataError as error:
        error.within("content")
        raise


@final
class PackageReader:
    """Iterates over the records of a package, without holding their content.

    The reader may read ahead, so nothing else should use the stream. It does not close it.
    """

    def __init__(
        self,
        source: Readable | bytes | bytearray | memoryview,
        format: Format = V3,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        if isinstance(source, bytes | bytearray | memoryview):
            self._input = Reader(bytes(source), limits, UNBOUNDED, None)
        else:
            self._input = Reader(b"", limits, UNBOUNDED, GreedySource(source))
        self._format = format
        self._packets = False
        self.count = 0
        """How many records have been started."""
        self.fault: DataError | None = None
        """What is wrong with the input, once that was found."""
        self._size = 0
        self._left = 0
        self._failed = False
        self._ended = False

    def __iter__(self) -> PackageReader:
        return self

    def __next__(self) -> Record:
        attributes = self._advance()
        if attributes is None:
            raise StopIteration
        return Record(attributes, self._size, Content(self, self.count))

    def flow_files(self) -> Iterator[FlowFile]:
        """Iterates over the remaining records, with the content of each read into memory."""
        while (attributes := self._advance()) is not None:
            yield FlowFile(attributes, self.read_content(self.count, -1, True))

    def read_content(self, record: int, most: int, fill: bool) -> bytes:
        """Serves `Record.content`: `most` bytes or all, or unless `fill` those that are at hand."""
        self._begin(record)
        size = self._left if most < 0 else min(most, self._left)
        try:
            chunk = self._input.take(size) if fill or not size else self._input.take_some(size)
        except DataError as error:
            raise self._locate(error.within("content")) from None
        self._left -= len(chunk)
        self._failed = False
        return chunk

    def peek_content(self, record: int) -> bytes:
        """Serves `Record.content`: some of the bytes that are at hand, which stay unread."""
        self._begin(record)
        self._failed = False
        r = self._input
        return r.data[r.pos : r.pos + min(self._left, _PEEK)]

    def _advance(self) -> Attributes | None:
        if self._ended:
            return None
        self._begin(self.count)
        r = self._input
        try:
            if self.count:
                self._leave_record()
                if r.at_end():
                    self._ended = True
                    return None
            self.count += 1
            attributes, size = (
                _records.read_packet(r) if self._packets else _read_header(r, self._format)
            )
        except DataError as error:
            raise self._locate(error) from None
        self._size = self._left = size
        self._failed = False
        return attributes

    def _leave_record(self) -> None:
        try:
            self._input.skip(self._left)
        except DataError as error:
            error.within("content")
            raise
        if self._format is V1:
            _v1.skip_trailer(self._input, self._size)

    def _begin(self, record: int) -> None:
        """Starts an operation, which counts as failed until it says otherwise."""
        if self._ended or record != self.count:
            raise DataError(ErrorKind.UNUSABLE, "the reader has moved on", 0, "content", record)
        if self._failed:
            raise DataError(ErrorKind.UNUSABLE, "the reader failed earlier", 0, "", record)
        self._failed = True

    def _locate(self, error: DataError) -> DataError:
        error.record = self.count
        self.fault = error
        return error


def read_packets(body: Readable, limits: Limits) -> PackageReader:
    """Returns a reader of Site-to-Site's data packets."""
    reader = PackageReader(body, V3, limits)
    reader._packets = True
    return reader
