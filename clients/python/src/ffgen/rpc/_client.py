"""The bases of generated clients."""

import asyncio
import itertools
import typing
from collections.abc import Callable

from ffgen import _blocking, wire
from ffgen._options import BINARY, DEFAULT_LIMITS, Limits, Protocol
from ffgen.rpc import _envelope
from ffgen.rpc._endpoints import Channel, Http, Socket
from ffgen.rpc._socket import SocketChannel
from ffgen.rpcwire import ApplicationException, ApplicationFault, MessageType

_T = typing.TypeVar("_T")
_Read = Callable[[wire.Reader, Protocol], _T]

DEFAULT_TIMEOUT = 30.0


class _Arguments(typing.Protocol):
    def _write(self, out: wire.Writer, protocol: Protocol, depth: int) -> None: ...


def returned(name: str, value: _T | None) -> _T:
    """The result of a function that must have one."""
    if value is None:
        raise ApplicationException(f"{name} gave no result", ApplicationFault.MISSING_RESULT)
    return value


def open_http(endpoint: Http, media_type: str, protocol: Protocol, limits: Limits) -> Channel:
    """Makes a channel, and only now needs httpx."""
    from ffgen.rpc._post import HttpChannel

    return HttpChannel(endpoint, media_type, protocol, limits)


class AsyncClient(_blocking.AsyncClosing):
    """A client for asyncio. It connects when it is first used, and never repeats a call.

    Args:
        endpoint: Where the service is.
        protocol: The protocol that it speaks.
        timeout: The deadline of a whole call in seconds, unless the call gives its own.
        limits: Bounds on each answer.
    """

    def __init__(
        self,
        endpoint: Socket | Http,
        protocol: Protocol = BINARY,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self._channel: Channel = (
            SocketChannel(endpoint, protocol, limits)
            if isinstance(endpoint, Socket)
            else open_http(endpoint, "application/x-thrift", protocol, limits)
        )
        self._protocol = protocol
        self._timeout = timeout
        self._limits = limits
        self._numbers = itertools.count(1)

    async def aclose(self) -> None:
        """Closes the connections."""
        await self._channel.aclose()

    async def _call(
        self, name: str, arguments: _Arguments, read: _Read[_T], timeout: float | None
    ) -> _T:
        number = next(self._numbers) & 0x7FFFFFFF
        protocol = self._protocol

        def read_reply(r: wire.Reader) -> _T | ApplicationException:
            found_name, kind, found_number = _envelope.read_opening(r, protocol)
            result: _T | ApplicationException
            if kind == MessageType.EXCEPTION:
                result = ApplicationException._read(r, protocol)
            elif kind != MessageType.REPLY:
                raise _out_of_turn(f"has the type {kind}", ApplicationFault.INVALID_MESSAGE_TYPE)
            elif found_name != name:
                raise _out_of_turn(f"is for {found_name!r}", ApplicationFault.WRONG_METHOD_NAME)
            elif found_number != number:
                raise _out_of_turn("is for another call", ApplicationFault.BAD_SEQUENCE_ID)
            else:
                result = read(r, protocol)
            _envelope.read_closing(r, protocol)
            return result

        message = self._encode(name, MessageType.CALL, number, arguments)
        reply = await self._send(name, message, read_reply, timeout)
        if isinstance(reply, ApplicationException):
            raise reply
        return returned(name, reply)

    async def _notify(self, name: str, arguments: _Arguments, timeout: float | None) -> None:
        await self._send(name, self._encode(name, MessageType.ONEWAY, 0, arguments), None, timeout)

    def _encode(self, name: str, kind: MessageType, number: int, arguments: _Arguments) -> bytes:
        out = wire.Writer()
        _envelope.write_opening(out, self._protocol, name, kind, number)
        arguments._write(out, self._protocol, self._limits.depth)
        _envelope.write_closing(out, self._protocol)
        return wire.joined(out)

    async def _send(
        self,
        name: str,
        message: bytes,
        read: Callable[[wire.Reader], _T] | None,
        timeout: float | None,
    ) -> _T | None:
        seconds = self._timeout if timeout is None else timeout
        try:
            async with asyncio.timeout(seconds):
                return await self._channel.send(message, read)
        except TimeoutError:
            raise TimeoutError(f"{name} took more than {seconds:g} s") from None


def _out_of_turn(detail: str, fault: ApplicationFault) -> ApplicationException:
    return ApplicationException(f"the answer {detail}", fault)


class Client(_blocking.Blocking[AsyncClient]):
    """A blocking client, which threads may share. Its arguments are those of `AsyncClient`."""

    def __init__(
        self,
        endpoint: Socket | Http,
        protocol: Protocol = BINARY,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        super().__init__(lambda: AsyncClient(endpoint, protocol, timeout=timeout, limits=limits))

    def _call(self, name: str, arguments: _Arguments, read: _Read[_T], timeout: float | None) -> _T:
        return _blocking.run(self._core._call(name, arguments, read, timeout))

    def _notify(self, name: str, arguments: _Arguments, timeout: float | None) -> None:
        _blocking.run(self._core._notify(name, arguments, timeout))
