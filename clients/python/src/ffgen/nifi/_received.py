"""Hands the records of a received batch to the caller's handler."""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import TypeAlias

from ffgen import _blocking, _records
from ffgen._async_input import AsyncInput, Bridge, Fetch
from ffgen._errors import DataError, ErrorKind
from ffgen._options import Attributes, Limits
from ffgen._package_reader import PackageReader, read_packets
from ffgen._record import Record

Handler: TypeAlias = Callable[[Iterator[Record]], object]
AsyncHandler: TypeAlias = Callable[[AsyncIterator["AsyncRecord"]], Awaitable[object]]


@dataclasses.dataclass(slots=True, eq=False)
class AsyncRecord:
    """A received FlowFile whose content can be awaited until the next record is asked for.

    Attributes:
        attributes: Names and values, in order.
        size: The length of the content in bytes.
    """

    attributes: Attributes
    size: int
    _packets: AsyncPackets = dataclasses.field(repr=False)
    _number: int = dataclasses.field(repr=False)

    async def read(self, size: int = -1) -> bytes:
        """Returns `size` bytes of the content, or all that is left. None are left at its end."""
        return await self._packets.read_content(self._number, size)


class AsyncPackets:
    """The records of a body, for a handler that awaits."""

    def __init__(self, fetch: Fetch, limits: Limits) -> None:
        self._input = AsyncInput(fetch, limits)
        self._left = 0
        self._ended = False
        self.count = 0
        self.fault: DataError | None = None
        """What is wrong with the body, which the handler may have swallowed."""

    def __aiter__(self) -> AsyncPackets:
        return self

    async def __anext__(self) -> AsyncRecord:
        with self._reading():
            while self._left:
                self._left -= len(await self._input.take_some(self._left))
            self._ended = self._ended or await self._input.at_end()
            if not self._ended:
                self.count += 1
                attributes, self._left = await self._input.parse(_records.read_packet)
                return AsyncRecord(attributes, self._left, self, self.count)
        raise StopAsyncIteration

    async def read_content(self, record: int, most: int) -> bytes:
        if self._ended or record != self.count:
            raise DataError(ErrorKind.UNUSABLE, "the reader has moved on", 0, "content", record)
        keep = 0 if most < 0 else max(self._left - most, 0)
        pieces = []
        with self._reading():
            while self._left > keep:
                pieces.append(await self._input.take_some(self._left - keep))
                self._left -= len(pieces[-1])
        return b"".join(pieces)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        if self.fault:
            raise self.fault
        try:
            yield
        except DataError as error:
            error.record, self.fault = self.count, error
            raise


class BadBodyError(Exception):
    """The server's packets are at fault, and not the handler. The cause says how."""


Delivery: TypeAlias = Callable[[Fetch, Limits], Awaitable[int]]
"""Runs a handler on a body, reads the body to its end, and returns the number of records."""

_UNSEEN = "the handler returned before it had seen every record"


def awaiting(handler: AsyncHandler) -> Delivery:
    """Runs a handler in the task that receives."""

    async def deliver(fetch: Fetch, limits: Limits) -> int:
        packets = AsyncPackets(fetch, limits)
        try:
            await handler(packets)
            if await anext(packets, None):
                raise ValueError(_UNSEEN)
        finally:
            if packets.fault:
                raise BadBodyError from packets.fault
        return packets.count

    return deliver


def blocking(handler: Handler) -> Delivery:
    """Runs a handler in the thread that waits for the receive."""

    def handle(packets: PackageReader) -> int:
        try:
            result = handler(packets)
            # Calling such a function stores nothing, and an empty loop would not show it.
            if inspect.isawaitable(result) or inspect.isgenerator(result):
                raise TypeError("the handler must store the records before it returns")
            if next(packets, None):
                raise ValueError(_UNSEEN)
        finally:
            if packets.fault:
                raise BadBodyError from packets.fault
        return packets.count

    async def deliver(fetch: Fetch, limits: Limits) -> int:
        with Bridge(fetch) as body:
            return await _blocking.in_caller(lambda: handle(read_packets(body, limits)))

    return deliver
