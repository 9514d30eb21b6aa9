"""Messages as the bodies of HTTP requests."""

from collections.abc import Callable
from typing import TypeVar

from ffgen import _http, wire
from ffgen._options import Limits, Protocol
from ffgen.rpc._endpoints import Http, HttpStatusError

_T = TypeVar("_T")

_QUOTED_BYTES = 4096


class HttpChannel:
    """Posts each message, on pooled connections."""

    def __init__(self, endpoint: Http, media_type: str, protocol: Protocol, limits: Limits) -> None:
        self._url = _http.parse_url(endpoint.url)
        self._headers = {
            "Content-Type": media_type,
            "Accept": media_type,
            **endpoint.headers,
        }
        self._protocol = protocol
        self._limits = limits
        self._connections = _http.Connections(endpoint.tls, None)

    async def send(self, message: bytes, read: Callable[[wire.Reader], _T] | None) -> _T | None:
        try:
            response = await self._connections.open("POST", self._url, self._headers, message)
            most = self._limits.message_bytes if response.is_success else _QUOTED_BYTES
            body = await _http.read_body(response, most)
        except _http.FAILURES as error:
            raise ConnectionError(f"the request to {self._url.host} failed: {error!r}") from error
        if not response.is_success:
            text = (body or b"").decode(errors="replace").strip()[:200]
            refusal = HttpStatusError(f"the server answered {response.status_code}: {text!r}")
            refusal.status = response.status_code
            raise refusal
        if body is None:
            raise wire.DataError(wire.ErrorKind.TOO_LARGE, f"the answer is above {most} bytes")
        return wire.read_buffer(body, read, self._protocol, self._limits) if read else None

    async def aclose(self) -> None:
        await self._connections.aclose()
