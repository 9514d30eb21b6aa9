"""What carries messages to one endpoint."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from ffgen import _blocking
from ffgen.wire import Reader

_T = TypeVar("_T")


class Channel(_blocking.AsyncClosing):
    """Sends a message, and reads the answer unless `read` is None."""

    async def send(self, message: bytes, read: Callable[[Reader], _T] | None) -> _T | None:
        raise NotImplementedError

    async def send_within(
        self, message: bytes, read: Callable[[Reader], _T] | None, seconds: float
    ) -> _T | None:
        async with asyncio.timeout(seconds):
            return await self.send(message, read)

    def send_blocking(
        self, message: bytes, read: Callable[[Reader], _T] | None, seconds: float
    ) -> _T | None:
        return _blocking.run(self.send_within(message, read, seconds))
