"""How much the hot paths allocate, and that a declared length is not believed."""

import io
import shutil
import sys
import tarfile
import tracemalloc

import pytest
from support import Pipe, refusal

from ffgen import (
    FlowFile,
    Format,
    Limits,
    PackageReader,
    PackageWriter,
    Protocol,
    Record,
    RecordSet,
    _package_reader,
    pack,
    unpack,
    wire,
)

MIB = 1 << 20
CLAIM = 60 * MIB  # within every default limit on bytes
ATTRIBUTES = {f"name.{n}": f"value {n}" for n in range(100)}

CODECS = {
    protocol: (lambda v, p=protocol: v.encode(p), lambda d, p=protocol: FlowFile.decode(d, p))
    for protocol in Protocol
} | {
    format: (lambda v, f=format: pack([v], f), lambda d, f=format: unpack(d, f)[0])
    for format in Format
}
UNESCAPED = [Protocol.BINARY, Protocol.COMPACT, Format.V3, Format.V2]


def peak(work, *arguments):
    """The most bytes that some work holds at once, its result included."""
    tracemalloc.start()
    try:
        work(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("codec", [*UNESCAPED, Format.V1])
def test_large_content_is_copied_once(codec):
    encode, decode = CODECS[codec]
    value = FlowFile(ATTRIBUTES, bytes(4 * MIB))
    assert 4 * MIB < peak(encode, value) < 4.2 * MIB
    assert 4 * MIB < peak(decode, encode(value)) < 4.2 * MIB


@pytest.mark.parametrize("codec", UNESCAPED)
def test_attributes_pass_through_little_more_than_their_result(codec):
    encode, decode = CODECS[codec]
    value = FlowFile(ATTRIBUTES)
    data = encode(value)
    result = sum(map(sys.getsizeof, [ATTRIBUTES, *ATTRIBUTES, *ATTRIBUTES.values()]))
    assert peak(encode, value) < 6 * len(data)
    assert peak(decode, data) < 1.3 * result


@pytest.mark.parametrize("codec", CODECS)
def test_a_decoded_record_holds_a_block_for_each_string_at_most(codec):
    encode, decode = CODECS[codec]
    data = encode(FlowFile(ATTRIBUTES, b"content"))
    decode(data)
    before = sys.getallocatedblocks()
    kept = [decode(data) for _ in range(20)]
    blocks = (sys.getallocatedblocks() - before) / len(kept)
    # Compiled code shares names between records, but for the few that contend for a slot.
    strings = 1.1 if wire.COMPILED and codec in UNESCAPED else 2
    assert blocks < strings * len(ATTRIBUTES) + (100 if codec is Format.V1 else 10)


def test_ever_new_names_are_not_all_remembered():
    def read_names():
        for number in range(300):
            unpack(pack([FlowFile({f"{number}.{name}": "" for name in ATTRIBUTES})]))

    assert peak(read_names) < MIB


@pytest.mark.parametrize("format", Format)
def test_memory_does_not_grow_with_streamed_content(format, tmp_path):
    size = 32 * MIB
    with open(tmp_path / "content", "w+b") as content, open(tmp_path / "package", "w+b") as package:
        content.truncate(size)

        def copy():
            PackageWriter(package, format).write(Record({"a": "b"}, size, content))
            package.seek(0)
            for record in PackageReader(package, format):
                shutil.copyfileobj(record.content, content)

        assert peak(copy) < 2 * MIB
        assert content.tell() == 2 * size


def refused_cheaply(read, data):
    """Reads from a raw and from a buffered stream, which sets aside all that it is asked for."""

    def work():
        for stream in Pipe(data, 5), io.BufferedReader(Pipe(data, 5)):
            assert refusal(read, stream).kind == "truncated"

    return peak(work) < MIB


I32, I64, VARINT = CLAIM.to_bytes(4).hex(), CLAIM.to_bytes(8).hex(), "8080801e"


@pytest.mark.parametrize(
    ("protocol", "kind", "start"),
    [
        (Protocol.BINARY, FlowFile, bytes.fromhex(f"0b000f {I32}")),
        (Protocol.BINARY, FlowFile, bytes.fromhex(f"0d0003 0b0b {I32}")),
        (Protocol.BINARY, FlowFile, bytes.fromhex(f"0d0003 0b0b 00000001 {I32}")),
        (Protocol.BINARY, FlowFile, bytes.fromhex(f"0b0009 {I32}")),
        (Protocol.BINARY, RecordSet, bytes.fromhex(f"0f0001 0c {I32}")),
        (Protocol.COMPACT, FlowFile, bytes.fromhex(f"f8 {VARINT}")),
        (Protocol.COMPACT, FlowFile, bytes.fromhex(f"3b {VARINT} 88")),
        (Protocol.COMPACT, FlowFile, bytes.fromhex(f"3b 01 88 {VARINT}")),
        (Protocol.COMPACT, FlowFile, bytes.fromhex(f"98 {VARINT}")),
        (Protocol.COMPACT, RecordSet, bytes.fromhex(f"19 fc {VARINT}")),
        (Protocol.JSON, FlowFile, b'{"3":{"map":["str","str",%d,{"' % CLAIM),
        (Protocol.JSON, RecordSet, b'{"1":{"lst":["rec",%d,' % CLAIM),
    ],
)
def test_a_false_thrift_length_costs_nothing(protocol, kind, start):
    data = start + b"a little data"
    assert peak(refusal, kind.decode, data, protocol) < MIB
    assert refused_cheaply(lambda stream: kind.decode_from(stream, protocol), data)


def tar_entry(name):
    entry = tarfile.TarInfo(name)
    entry.size = CLAIM
    return entry.tobuf()


HEADERS = [f"ffff000f0000 0001 61 ffff{I32}", f"0001 ffff{I32}", f"0001 0001 61 0000 {I64}"]


@pytest.mark.parametrize(
    ("format", "start"),
    [
        *((Format.V3, b"NiFiFF3" + bytes.fromhex(header)) for header in HEADERS),
        *((Format.V2, bytes.fromhex(header)) for header in HEADERS),
        (Format.V1, tar_entry("flowfile.attributes")),
        (Format.V1, pack([FlowFile({"a": "b"})], Format.V1)[:1024] + tar_entry("flowfile.content")),
    ],
    ids=lambda value: value[-12:].hex() if isinstance(value, bytes) else None,
)
def test_a_false_package_length_costs_nothing(format, start):
    data = start + b"a little data"
    assert peak(refusal, unpack, data, format) < MIB
    assert refused_cheaply(lambda stream: list(PackageReader(stream, format).flow_files()), data)


@pytest.mark.parametrize("start", [f"00000001 {I32}", f"00000001 00000001 61 00000000 {I64}"])
def test_a_false_packet_length_costs_nothing(start):
    def read(stream):
        return list(_package_reader.read_packets(stream, Limits()).flow_files())

    assert refused_cheaply(read, bytes.fromhex(start) + b"a little data")
