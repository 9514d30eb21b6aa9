"""The records of one send, and their bytes for each attempt."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import TypeAlias, TypeVar

from ffgen import _blocking
from ffgen._flowfile import FlowFile
from ffgen._record import Record
from ffgen._streams import CHUNK
from ffgen.nifi._errors import local_error

_T = TypeVar("_T")

Records: TypeAlias = Iterable[FlowFile | Record]
Batch: TypeAlias = FlowFile | Record | Records | Callable[[], Records]
"""What a client sends, all together or not at all.

A FlowFile, a sequence of FlowFiles, and a function that opens its records anew can be sent again
if an attempt fails. Anything else is read only once.
"""


class OpenBatch:
    """Gives out the records of a batch, from the start each time if that is possible."""

    def __init__(self, batch: Batch) -> None:
        given = [batch] if isinstance(batch, FlowFile | Record) else batch
        self._open = given if callable(given) else lambda: given
        self._in_memory = isinstance(given, Sequence) and set(map(type, given)) <= {FlowFile}
        self._replayable = self._in_memory or callable(given)
        self._opened: Records = ()
        self._unread: Iterator[FlowFile | Record] | None = None

    def can_start_afresh(self) -> bool:
        return self._replayable or self._unread is not None

    async def is_empty(self, peer: str) -> bool:
        """Opens the batch, and reads none of its content."""

        def peek() -> bool:
            records = self._reopen()
            first = list(itertools.islice(records, 1))
            self._unread = itertools.chain(first, records)
            return not first

        return await self.run(peek, peer)

    def records(self) -> Iterator[FlowFile | Record]:
        """Takes the records for one attempt, once it asks for the first."""
        records, self._unread = self._unread or self._reopen(), None
        yield from records

    async def aclose(self) -> None:
        """Lets a generator that was opened here close its files."""
        if self._replayable and isinstance(self._opened, Generator):
            await _blocking.in_caller(self._close)

    async def run(self, function: Callable[[], _T], peer: str) -> _T:
        """Calls a function that touches the records, and so may block or fail."""
        try:
            return function() if self._in_memory else await _blocking.in_caller(function)
        except Exception as error:
            raise local_error(error, peer) from error

    def _reopen(self) -> Iterator[FlowFile | Record]:
        self._close()
        self._opened = self._open()
        return iter(self._opened)

    def _close(self) -> None:
        if isinstance(self._opened, Generator) and not getattr(self._opened, "gi_running", False):
            self._opened.close()


class Body:
    """The body of one request, in pieces that are neither tiny nor huge."""

    def __init__(self, batch: OpenBatch, pieces: Iterable[bytes]) -> None:
        self._batch = batch
        self._pieces = _evened(pieces)
        self.ended = False
        """Whether the last byte was handed to the network."""

    async def read(self, peer: str) -> bytes:
        """Returns the next piece, or no bytes at the end."""
        piece = await self._batch.run(lambda: next(self._pieces, b""), peer)
        self.ended = not piece
        return piece


def _evened(pieces: Iterable[bytes]) -> Iterator[bytes]:
    gathered: list[bytes] = []
    size = 0
    for piece in pieces:
        gathered.append(piece)
        size += len(piece)
        if size >= CHUNK:
            whole = b"".join(gathered)
            gathered, size = [], 0
            for at in range(0, len(whole), 4 * CHUNK):
                yield whole[at : at + 4 * CHUNK]
    yield b"".join(gathered)
