"""What a server's answers, and its failures to answer, mean."""

import dataclasses
import json
import re
import ssl
import urllib.parse
from collections.abc import Iterator
from typing import Any

import httpx

from ffgen.nifi._errors import FailureClass, Step, TransportError
from ffgen.sitetosite import TransferCode

_BY_CODE: dict[int | None, FailureClass] = {
    TransferCode.PORTS_DESTINATION_FULL: FailureClass.BUSY,
    TransferCode.PORT_NOT_IN_VALID_STATE: FailureClass.UNAVAILABLE,
    TransferCode.BAD_CHECKSUM: FailureClass.CHECKSUM,
    TransferCode.UNAUTHORIZED: FailureClass.DENIED,
    TransferCode.UNKNOWN_PORT: FailureClass.NOT_FOUND,
}
_BY_STATUS = {
    401: FailureClass.DENIED,
    403: FailureClass.DENIED,
    404: FailureClass.NOT_FOUND,
    407: FailureClass.DENIED,
    408: FailureClass.UNAVAILABLE,
    421: FailureClass.TLS,
    429: FailureClass.BUSY,
    502: FailureClass.UNAVAILABLE,
    503: FailureClass.BUSY,
    504: FailureClass.UNAVAILABLE,
}
_NAME_CURE = "set server_name to a name in the server's certificate"


@dataclasses.dataclass
class Answer:
    """A whole answer to one step."""

    step: Step
    peer: str
    status: int
    headers: httpx.Headers
    body: bytes
    secrets: list[str] = dataclasses.field(repr=False)

    def json(self) -> dict[str, Any]:
        """The body's JSON object, or an empty one if it is anything else."""
        try:
            document = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return document if isinstance(document, dict) else {}

    def code(self) -> int | None:
        """The Site-to-Site code, if there is one."""
        code = self.json().get("responseCode")
        return code if isinstance(code, int) else None

    def location_id(self) -> str:
        """The last segment of Location. The rest may name a host that is wrong, or hostile."""
        segment: str = self.headers.get("Location", "").rpartition("/")[2]
        if not re.fullmatch("[A-Za-z0-9_-]+", segment):
            raise self.error(FailureClass.PROTOCOL, "the answer has no usable Location")
        return segment

    def error(self, failure: FailureClass, detail: str) -> TransportError:
        return TransportError(failure, self.step, self.peer, detail)

    def refusal(self, *, site_to_site: bool) -> TransportError:
        """The error for an answer that is not the one which the step expects."""
        failure = self._classify(site_to_site)
        text = str(self.json().get("message") or self.body.decode(errors="replace"))
        for secret in self.secrets:  # an error page may quote the request
            text = text.replace(secret, "***").replace(urllib.parse.quote_plus(secret), "***")
        detail = f"the server answered {self.status}"
        if site_to_site and (code := self.code()) is not None:
            detail += f" with code {code}"
        if text.strip():
            detail += f": {' '.join(text[:1000].split())[:300]!r}"
        return self.error(
            failure, f"{detail}; {_NAME_CURE}" if failure is FailureClass.TLS else detail
        )

    def _classify(self, site_to_site: bool) -> FailureClass:
        status = self.status
        if site_to_site and self.code() in _BY_CODE:
            return _BY_CODE[self.code()]
        if status == 400 and b"Invalid SNI" in self.body:
            return FailureClass.TLS
        if self.step is Step.LOGIN and status in (400, 409):
            return FailureClass.DENIED
        if status == 404 and (
            self.step is Step.COMMIT or site_to_site and self.step is Step.TRANSFER
        ):
            return FailureClass.UNAVAILABLE
        if status in _BY_STATUS:
            return _BY_STATUS[status]
        if site_to_site and status >= 500:
            return FailureClass.UNAVAILABLE
        return FailureClass.REJECTED if status >= 400 else FailureClass.PROTOCOL


def classify_exception(error: BaseException) -> tuple[FailureClass, str]:
    """The class of a failure to get an answer, and what to say of it."""
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            mismatch = "mismatch" in cause.verify_message
            cure = _NAME_CURE if mismatch else "set ca or trust_store to its issuer"
            return FailureClass.TLS, f"{cause.verify_message.rstrip('.')}; {cure}"
        if isinstance(cause, ssl.SSLError) and cause.reason and "EOF" not in cause.reason:
            return (
                FailureClass.TLS,
                f"{cause}; check the scheme, and the client's certificate",
            )
    detail = next((str(cause) for cause in reversed(causes) if str(cause)), type(error).__name__)
    if isinstance(error, httpx.ProxyError):
        failure = FailureClass.DENIED if detail.startswith("407") else FailureClass.UNREACHABLE
        return failure, f"the proxy answered {detail}"
    # httpx reports a cut connection and a garbled answer with the same type.
    cut = "disconnected" in detail or "closed" in detail
    if isinstance(error, httpx.ProtocolError) and not cut:
        return FailureClass.PROTOCOL, f"the answer is not HTTP: {detail[:300]}"
    return FailureClass.UNREACHABLE, detail


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        if not isinstance(error, ssl.SSLWantReadError | ssl.SSLWantWriteError):
            yield error
        error = error.__cause__ or error.__context__
