"""What the clients of services and of the exchange share: settings, a channel and a deadline."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ffgen import _blocking
from ffgen._options import BINARY, DEFAULT_LIMITS, Limits, Protocol
from ffgen.rpc._channel import Channel
from ffgen.rpc._endpoints import Http, Socket
from ffgen.rpc._socket import SocketChannel
from ffgen.wire import Reader

_T = TypeVar("_T")
_Endpoint = TypeVar("_Endpoint", bound=Socket | Http | str)


class Caller(Generic[_Endpoint]):
    """Connects when it is first used, and never repeats a call."""

    def __init__(
        self,
        endpoint: _Endpoint,
        protocol: Protocol = BINARY,
        *,
        timeout: float = 30.0,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        """Makes a client.

        Args:
            endpoint: Where the server is.
            protocol: The protocol that it speaks.
            timeout: The deadline of a whole call in seconds, unless the call gives its own.
            limits: Bounds on each answer.
        """
        self._protocol = protocol
        self._timeout = timeout
        self._limits = limits
        media_type = self._media_type()
        self._channel = _blocking.PerProcess(lambda: _open(endpoint, media_type, protocol, limits))

    def _media_type(self) -> str:
        raise NotImplementedError


class AsyncCaller(Caller[_Endpoint], _blocking.AsyncClosing):
    async def aclose(self) -> None:
        """Closes the connections."""
        await self._channel.get().aclose()

    async def _send(
        self, name: str, message: bytes, read: Callable[[Reader], _T] | None, timeout: float | None
    ) -> _T | None:
        seconds = self._timeout if timeout is None else timeout
        try:
            return await self._channel.get().send_within(message, read, seconds)
        except TimeoutError:
            raise _late(name, seconds) from None


class BlockingCaller(Caller[_Endpoint], _blocking.Closing):
    def close(self) -> None:
        """Closes the connections."""
        _blocking.run(self._channel.get().aclose())

    def _send(
        self, name: str, message: bytes, read: Callable[[Reader], _T] | None, timeout: float | None
    ) -> _T | None:
        seconds = self._timeout if timeout is None else timeout
        try:
            return self._channel.get().send_blocking(message, read, seconds)
        except TimeoutError:
            raise _late(name, seconds) from None


def _open(to: Socket | Http | str, media_type: str, protocol: Protocol, limits: Limits) -> Channel:
    if isinstance(to, Socket):
        return SocketChannel(to, protocol, limits)
    from ffgen.rpc._post import HttpChannel  # which alone needs httpx

    return HttpChannel(Http(to) if isinstance(to, str) else to, media_type, protocol, limits)


def _late(name: str, seconds: float) -> TimeoutError:
    return TimeoutError(f"{name} took more than {seconds:g} s")
