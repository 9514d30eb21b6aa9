"""Usage: exchange.py INPUTS SERVER

Times the round trip of the FlowFile exchange from two threads, against a program that serves it.
"""

import concurrent.futures
import functools
import operator
import subprocess
import sys
from collections.abc import Callable

import ffgen
from apache.ffgen import ttypes
from ffgen import rpc
from run import INPUTS, measure
from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.transport.THttpClient import THttpClient
from thrift.transport.TTransport import TBufferedTransport

THREADS = 2
KILOBYTES = 1, 10, 512, 1024, 2048, 5120
RoundTrip = Callable[[], object]


def ours(url: str, flow_file: ffgen.FlowFile) -> RoundTrip:
    return functools.partial(rpc.ExchangeClient(url).exchange, ffgen.FlowFileRequest(1, flow_file))


def apache(url: str, flow_file: ffgen.FlowFile) -> RoundTrip:
    transport = TBufferedTransport(THttpClient(url))
    protocol = TBinaryProtocolAccelerated(transport, fallback=False)
    request = ttypes.FlowFileRequest(
        1, ttypes.ThriftFlowFile(flow_file.attributes, flow_file.content)
    )

    def round_trip() -> None:
        request.write(protocol)
        transport.flush()
        ttypes.FlowFileReply().read(protocol)

    return round_trip


def time_subject(size: str, subject: str, round_trips: list[RoundTrip]) -> None:
    """An operation is one round trip by each thread, side by side."""
    with concurrent.futures.ThreadPoolExecutor(THREADS) as threads:
        measure(
            "exchange",
            size,
            subject,
            lambda each: list(threads.map(operator.call, each)),
            [round_trips],
        )


if __name__ == "__main__":
    attributes = ffgen.unpack((INPUTS / "typical.v3").read_bytes())[0].attributes
    with subprocess.Popen(sys.argv[2], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        url = server.stdout.readline().decode().strip()
        for kilobytes in KILOBYTES:
            flow_file = ffgen.FlowFile(attributes, bytes(1024 * kilobytes))
            for subject in ours, apache:
                time_subject(
                    f"{kilobytes}kB",
                    subject.__name__,
                    [subject(url, flow_file) for _ in range(THREADS)],
                )
