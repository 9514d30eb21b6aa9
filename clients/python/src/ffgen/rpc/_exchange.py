"""The FlowFile exchange: a bare request is posted, and a bare reply comes back."""

from ffgen import wire
from ffgen._flowfile import FlowFileReply, FlowFileRequest
from ffgen.rpc._caller import AsyncCaller, BlockingCaller, Caller
from ffgen.rpc._endpoints import Http

_NAME = "the exchange"


class _Exchange(Caller[Http | str]):
    def _media_type(self) -> str:
        return f"application/vnd.apache.thrift.{self._protocol.value}"

    def _read_reply(self, r: wire.Reader) -> FlowFileReply:
        return FlowFileReply._read(r, self._protocol)


class AsyncExchangeClient(_Exchange, AsyncCaller[Http | str]):
    """Exchanges FlowFiles with a server, from asyncio. It needs the extra `http`."""

    async def exchange(self, request: FlowFileRequest) -> FlowFileReply:
        """Posts a request, once. The reply's `response_code` says whether it was processed."""
        message = request.encode(self._protocol)
        return wire.present(await self._send(_NAME, message, self._read_reply, None))


class ExchangeClient(_Exchange, BlockingCaller[Http | str]):
    """The same as `AsyncExchangeClient`, for code that blocks. Threads may share it."""

    def exchange(self, request: FlowFileRequest) -> FlowFileReply:
        """Posts a request, once. The reply's `response_code` says whether it was processed."""
        message = request.encode(self._protocol)
        return wire.present(self._send(_NAME, message, self._read_reply, None))
