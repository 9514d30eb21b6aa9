"""What the clients of both protocols share."""

from typing import TypeVar

from ffgen import _blocking
from ffgen._flowfile import FlowFile
from ffgen.nifi._batch import Batch, OpenBatch
from ffgen.nifi._session import Session
from ffgen.wire import Writer


class AsyncSender(_blocking.AsyncClosing):
    """Sends batches from asyncio. Streams and iterators are read in a worker thread."""

    def __init__(self, session: Session, url: str) -> None:
        self._session = session
        self._url = url

    async def send(self, batch: Batch) -> None:
        """Returns once NiFi has committed the batch.

        Raises:
            TransportError: Its `outcome` says whether the batch may have been delivered.
        """
        opened = OpenBatch(batch)
        try:
            if not await opened.is_empty(self._url):
                await self._session.attempt(lambda: self._send(opened), opened.can_start_afresh)
        finally:
            await opened.aclose()

    async def aclose(self) -> None:
        """Closes the connections."""
        await self._session.aclose()

    async def _send(self, batch: OpenBatch) -> None:
        """Makes one attempt."""
        raise NotImplementedError

    def _header(self, flow_file: FlowFile) -> Writer:
        """Returns the header of a FlowFile, if it can be sent."""
        raise NotImplementedError


_Core = TypeVar("_Core", bound=AsyncSender)


class Sender(_blocking.Blocking[_Core]):
    """Sends batches from code that blocks. Threads may share it."""

    def send(self, batch: Batch) -> None:
        """Returns once NiFi has committed the batch.

        Raises:
            TransportError: Its `outcome` says whether the batch may have been delivered.
        """
        _blocking.run(self._core.send(batch))
