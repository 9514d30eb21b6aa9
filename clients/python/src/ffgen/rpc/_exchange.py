"""The FlowFile exchange: a bare request is posted, and a bare reply comes back."""

import asyncio

from ffgen import _blocking, wire
from ffgen._flowfile import FlowFileReply, FlowFileRequest
from ffgen._options import BINARY, DEFAULT_LIMITS, Limits, Protocol
from ffgen.rpc._client import DEFAULT_TIMEOUT, open_http
from ffgen.rpc._endpoints import Http


class AsyncExchangeClient(_blocking.AsyncClosing):
    """Exchanges FlowFiles with a server, from asyncio. It needs the extra `http`."""

    def __init__(
        self,
        endpoint: Http | str,
        protocol: Protocol = BINARY,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        at = Http(endpoint) if isinstance(endpoint, str) else endpoint
        media_type = f"application/vnd.apache.thrift.{protocol.value}"
        self._channel = open_http(at, media_type, protocol, limits)
        self._protocol = protocol
        self._timeout = timeout

    async def exchange(self, request: FlowFileRequest) -> FlowFileReply:
        """Posts a request, once. The reply's `response_code` says whether it was processed."""
        message = request.encode(self._protocol)
        async with asyncio.timeout(self._timeout):
            reply = await self._channel.send(
                message, lambda r: FlowFileReply._read(r, self._protocol)
            )
        return wire.present(reply)

    async def aclose(self) -> None:
        """Closes the connections."""
        await self._channel.aclose()


class ExchangeClient(_blocking.Blocking[AsyncExchangeClient]):
    """The same as `AsyncExchangeClient`, for code that blocks. Threads may share it."""

    def __init__(
        self,
        endpoint: Http | str,
        protocol: Protocol = BINARY,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        super().__init__(
            lambda: AsyncExchangeClient(endpoint, protocol, timeout=timeout, limits=limits)
        )

    def exchange(self, request: FlowFileRequest) -> FlowFileReply:
        """Posts a request, once. The reply's `response_code` says whether it was processed."""
        return _blocking.run(self._core.exchange(request))
