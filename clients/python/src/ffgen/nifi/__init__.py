"""Clients of NiFi's ListenHTTP and Site-to-Site. They need the extra `http`.

Retries, peers and transactions are logged to the logger `ffgen.nifi`.
"""

from ffgen import _http  # noqa: F401  (it says what to install if httpx is absent)
from ffgen.nifi._batch import Batch as Batch
from ffgen.nifi._batching import AsyncBatchingSender as AsyncBatchingSender
from ffgen.nifi._batching import BatchingError as BatchingError
from ffgen.nifi._batching import BatchingSender as BatchingSender
from ffgen.nifi._errors import FailureClass as FailureClass
from ffgen.nifi._errors import Outcome as Outcome
from ffgen.nifi._errors import Step as Step
from ffgen.nifi._errors import TransportError as TransportError
from ffgen.nifi._listen_http import AsyncListenHttpClient as AsyncListenHttpClient
from ffgen.nifi._listen_http import ListenHttpClient as ListenHttpClient
from ffgen.nifi._options import Options as Options
from ffgen.nifi._received import AsyncRecord as AsyncRecord
from ffgen.nifi._site_to_site import AsyncSiteToSiteClient as AsyncSiteToSiteClient
from ffgen.nifi._site_to_site import SiteToSiteClient as SiteToSiteClient
