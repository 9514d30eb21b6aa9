"""Messages over one TCP connection, framed or buffered."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from ffgen import wire
from ffgen._async_input import AsyncInput
from ffgen._options import Limits, Protocol
from ffgen._streams import CHUNK
from ffgen.rpc._channel import Channel
from ffgen.rpc._endpoints import Socket

_T = TypeVar("_T")

_FRAME_HEADER = 4


class SocketChannel(Channel):
    """Connects when first used, and again after any failure."""

    def __init__(self, endpoint: Socket, protocol: Protocol, limits: Limits) -> None:
        self._endpoint = endpoint
        self._protocol = protocol
        self._limits = limits
        self._turn = asyncio.Lock()
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, message: bytes, read: Callable[[wire.Reader], _T] | None) -> _T | None:
        async with self._turn:
            try:
                reader, writer = await self._connected()
                if self._endpoint.framed:
                    message = wire.thrift_length(message).to_bytes(_FRAME_HEADER) + message
                writer.write(message)
                await writer.drain()
                return await self._receive(reader, read) if read else None
            except BaseException:
                # What is left of this answer would be taken for the next.
                self._drop()
                raise

    async def _connected(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if self._streams and (self._streams[0].at_eof() or self._streams[1].is_closing()):
            self._drop()
        if not self._streams:
            to = self._endpoint
            self._streams = await asyncio.open_connection(to.host, to.port, ssl=to.tls, limit=CHUNK)
            # A oneway call must be on its way when it returns.
            self._streams[1].transport.set_write_buffer_limits(1, 0)
        return self._streams

    async def _receive(self, reader: asyncio.StreamReader, read: Callable[[wire.Reader], _T]) -> _T:
        if self._endpoint.framed:
            try:
                size = int.from_bytes(await reader.readexactly(_FRAME_HEADER), signed=True)
                if not 0 <= size <= self._limits.message_bytes:
                    kind = wire.ErrorKind.MALFORMED if size < 0 else wire.ErrorKind.TOO_LARGE
                    raise wire.DataError(kind, f"a frame declares {size} bytes: is it framed?")
                frame = await reader.readexactly(size)
            except asyncio.IncompleteReadError:
                raise _cut() from None
            return wire.read_buffer(frame, read, self._protocol, self._limits)

        async def fetch() -> bytes:
            if piece := await reader.read(4 * CHUNK):
                return piece
            raise _cut()

        def read_bounded(r: wire.Reader) -> _T:
            r.bound(self._limits.message_bytes)
            return read(r)

        return await AsyncInput(fetch, self._limits).parse(read_bounded)

    def _drop(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
            self._streams = None

    async def aclose(self) -> None:
        async with self._turn:
            if self._streams:
                self._streams[1].close()
                self._streams = None


def _cut() -> ConnectionError:
    return ConnectionError("the server closed the connection before it had answered")
