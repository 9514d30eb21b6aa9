"""What a NiFi says of itself: the id of a port, and its peers."""

import dataclasses
import time
from collections.abc import Callable
from typing import Any, TypeVar

from ffgen import sitetosite
from ffgen.nifi._answers import Answer
from ffgen.nifi._errors import FailureClass, Step, TransportError, log
from ffgen.nifi._peers import Addresses, Peer, Rests
from ffgen.nifi._session import Session

_T = TypeVar("_T")

_FRESH_SECONDS = 60


@dataclasses.dataclass(frozen=True)
class Route:
    """The way to a port."""

    port_id: str
    peers: list[Peer]


class Site:
    """Finds and remembers the route to one input port or output port."""

    def __init__(
        self,
        session: Session,
        addresses: Addresses,
        rests: Rests,
        port: str,
        *,
        sending: bool,
    ) -> None:
        self._session = session
        self._addresses = addresses
        self._rests = rests
        self._port = port
        self.sending = sending
        self._route: Route | None = None
        self._fresh_until = 0.0

    def is_fresh(self) -> bool:
        return time.monotonic() < self._fresh_until

    def expire(self) -> None:
        self._fresh_until = 0.0

    async def route(self) -> Route:
        if self._route and self.is_fresh():
            return self._route
        try:
            port_id = await self._ask(Step.SITE, sitetosite.PATH_SITE, self._read_port)
            peers = []
            if not self._session.options.direct:
                peers = await self._ask(Step.PEERS, sitetosite.PATH_PEERS, self._read_peers)
            self._route = Route(port_id, peers or [Peer(url) for url in self._addresses.urls])
            log.debug("the port %r is %s", self._port, self._route)
        except TransportError as error:
            if not (self._route and error.retryable):
                raise
            log.warning("%s; going on with the known peers", error)
        self._fresh_until = time.monotonic() + _FRESH_SECONDS
        return self._route

    async def _ask(self, step: Step, path: str, read: Callable[[Answer], _T]) -> _T:
        known = [peer.url for peer in self._route.peers] if self._route else []
        errors = []
        for url in self._rests.awake_first(self._addresses.urls + known):
            try:
                answer = await self._session.ask(step, "GET", url, path, _JSON)
                if answer.status != 200:
                    raise answer.refusal(site_to_site=True)
                return read(answer)
            except TransportError as error:
                if not error.retryable:
                    raise
                self._rests.fail(url)
                errors.append(error)
        raise errors[0]

    def _read_port(self, answer: Answer) -> str:
        site = answer.json().get("controller")
        if not isinstance(site, dict):
            raise answer.refusal(site_to_site=True)
        if site.get("remoteSiteHttpListeningPort") is None:
            detail = "Site-to-Site over HTTP is off; set nifi.remote.input.http.enabled"
            raise answer.error(FailureClass.REJECTED, detail)
        kind = "input" if self.sending else "output"
        ports = _objects(answer, site.get(f"{kind}Ports") or [])
        for key in "id", "name":
            for port in ports:
                if port.get(key) == self._port and isinstance(port.get("id"), str):
                    return str(port["id"])
        names = [port.get("name") for port in ports[:20]]
        raise answer.error(
            FailureClass.NOT_FOUND,
            f"there is no {kind} port {self._port!r} among {names};"
            " a port is listed only if it is public and its policy lets this client use it",
        )

    def _read_peers(self, answer: Answer) -> list[Peer]:
        try:
            found = [
                self._addresses.peer(
                    *map(peer.get, ["hostname", "port", "secure", "flowFileCount"])
                )
                for peer in _objects(answer, answer.json().get("peers"))
            ]
        except ValueError as error:
            raise answer.error(
                FailureClass.PROTOCOL, f"the list of peers is wrong: {error}"
            ) from None
        return list({peer.url: peer for peer in found if peer}.values())


_JSON = {"Accept": "application/json"}


def _objects(answer: Answer, items: object) -> list[dict[str, Any]]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise answer.refusal(site_to_site=True)
    return items
