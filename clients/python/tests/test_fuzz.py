"""Feeds mutated input to each reader. `make fuzz-python` goes on for minutes, with a fresh seed."""

import os
import random
import time

import pytest
from support import Pipe

from ffgen import (
    DataError,
    FlowFile,
    FlowFileReply,
    Format,
    PackageReader,
    Protocol,
    RecordSet,
    pack,
    unpack,
)

SECONDS = float(os.environ.get("FFGEN_FUZZ_SECONDS", 0))
FILES = [FlowFile({"a": 'é"\\<&', "key": "v" * 130}, b"hi"), FlowFile({"b": ""})]


def mutations(seed):
    chance = random.Random(None if SECONDS else 1)
    end = time.monotonic() + SECONDS / 9
    count = 0
    while (count := count + 1) < 400 or time.monotonic() < end:
        data = bytearray(seed)
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randrange(len(data)), chance.randrange(len(data))
            pieces = [
                chance.randbytes(1),
                b"",
                b"\xff\xff",
                bytes([chance.randrange(18)]),
                data[other : other + 9],
            ]
            data[at : at + chance.randint(0, 2)] = chance.choice(pieces)
        yield bytes(data)


def outcome(read, *arguments):
    try:
        return read(*arguments)
    except DataError as error:
        return error.kind, error.record, error.path


@pytest.mark.parametrize("protocol", Protocol)
@pytest.mark.parametrize("kind", [RecordSet, FlowFileReply])
def test_thrift_from_a_buffer_and_from_a_stream_agree(protocol, kind):
    # A reply does not know the field 9, so it has all of it to skip.
    seed = RecordSet(FILES).encode(protocol)
    if kind is FlowFileReply:
        at = {Protocol.BINARY: 2, Protocol.COMPACT: 0, Protocol.JSON: 2}[protocol]
        seed = (
            seed[:at]
            + {Protocol.BINARY: b"\x09", Protocol.COMPACT: b"\x99", Protocol.JSON: b"9"}[protocol]
            + seed[at + 1 :]
        )
        assert kind.decode(seed, protocol) == FlowFileReply()
    for data in mutations(seed):
        whole, streamed = (
            outcome(kind.decode, data, protocol),
            outcome(kind.decode_from, Pipe(data, 3), protocol),
        )
        if isinstance(streamed, kind):
            assert whole in (streamed, ("malformed", 0, "")), data
            assert kind.decode(streamed.encode(protocol), protocol) == streamed, data
        else:
            assert whole == streamed, data


@pytest.mark.parametrize("format", Format)
def test_a_package_from_a_buffer_and_from_a_stream_agree(format):
    def stream(data):
        return list(PackageReader(Pipe(data, 7), format).flow_files())

    for data in mutations(pack(FILES, format)):
        assert outcome(unpack, data, format) == outcome(stream, data), data
