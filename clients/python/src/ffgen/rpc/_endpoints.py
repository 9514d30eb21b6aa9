"""Where a service is, and how its messages travel."""

import dataclasses
import ssl
from collections.abc import Mapping


@dataclasses.dataclass(frozen=True)
class Socket:
    """A service on a TCP port. Its client makes one call at a time.

    Attributes:
        framed: Whether each message follows its length. Apache calls the other way buffered.
        tls: Turns TLS on, as `ssl.create_default_context()` does with the system's trust.
    """

    host: str
    port: int
    _: dataclasses.KW_ONLY
    framed: bool = True
    tls: ssl.SSLContext | None = None


@dataclasses.dataclass(frozen=True)
class Http:
    """A service at a URL. It needs the extra `http`.

    Attributes:
        headers: Added to each request, such as `Authorization`.
        tls: Replaces the system's trust for an `https` URL.
    """

    url: str
    _: dataclasses.KW_ONLY
    headers: Mapping[str, str] = dataclasses.field(default_factory=dict, repr=False)
    tls: ssl.SSLContext | None = None


class HttpStatusError(OSError):
    """The server answered with a status that is not a success."""

    status = 0
