"""Writes packages: generated headers, with the content streamed between them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import final

from ffgen import _records, _v1
from ffgen._errors import DataError, ErrorKind
from ffgen._flowfile import FlowFile
from ffgen._options import V1, V2, V3, Attributes, Format, unknown_choice
from ffgen._record import Record, record_chunks
from ffgen._streams import CHUNK, Writable, write_all
from ffgen.wire import Writer, joined


def pack(flow_files: Iterable[FlowFile], format: Format = V3) -> bytes:
    """Returns a package of one or more FlowFiles."""
    out = Writer()
    number = 0
    for flow_file in flow_files:
        number += 1
        size = content_size(flow_file, number)
        write_header(out, format, flow_file.attributes, size, number)
        out.append(flow_file.content)
        if format is V1:
            out.append(_v1.trailer(size))
    if not number:
        raise DataError(ErrorKind.INVALID_VALUE, "NiFi cannot read a package with no records")
    return joined(out)


def content_size(flow_file: FlowFile, number: int) -> int:
    """The length of the content of the record with this number, which must be bytes."""
    content: object = flow_file.content
    if isinstance(content, (bytes, bytearray)):
        return len(content)
    kind = ErrorKind.MISSING_FIELD if content is None else ErrorKind.INVALID_VALUE
    raise DataError(kind, "the content is not bytes", 0, "content", number)


def write_header(
    out: Writer, format: Format, attributes: Attributes, size: int, number: int
) -> None:
    """Checks and adds all that comes before the content of the record with this number."""
    try:
        if size < 0:
            raise DataError(ErrorKind.INVALID_VALUE, "the size is negative", 0, "content")
        if format is V3:
            _records.write_v3(out, attributes, size)
        elif format is V2:
            _records.write_v2(out, attributes, size)
        elif format is V1:
            _v1.write_header(out, attributes, size)
        else:
            raise unknown_choice(format, "Format")
    except DataError as error:
        error.record = number
        raise


@final
class PackageWriter:
    """Writes records to a stream as they come. It buffers nothing, and closes nothing."""

    def __init__(self, stream: Writable, format: Format = V3) -> None:
        self._stream = stream
        self._format = format
        self._written = 0
        self._failed = False

    def write(self, record: FlowFile | Record) -> None:
        """Writes one record.

        A record whose header is refused leaves the stream untouched and the writer usable.
        After any other failure the record is left incomplete, and the writer is unusable.
        """
        number = self._written + 1
        if self._failed:
            raise DataError(ErrorKind.UNUSABLE, "the writer failed earlier", 0, "", number)
        size = content_size(record, number) if isinstance(record, FlowFile) else record.size
        out = Writer()
        write_header(out, self._format, record.attributes, size, number)
        self._failed = True
        if not isinstance(record, FlowFile):
            self._stream_record(joined(out), record, number)
        elif size < CHUNK:
            out.append(record.content)
            write_all(self._stream, joined(out))
        else:
            write_all(self._stream, joined(out))
            write_all(self._stream, record.content)
        if self._format is V1:
            write_all(self._stream, _v1.trailer(size))
        self._failed = False
        self._written = number

    def _stream_record(self, header: bytes, record: Record, number: int) -> None:
        try:
            for chunk in record_chunks(header, record):
                write_all(self._stream, chunk)
        except DataError as error:
            # Content that comes from another package has numbered its own fault.
            error.record = error.record or number
            raise
