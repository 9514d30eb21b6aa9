"""How ffgen and each peer encode and decode, each in its fastest way."""

import dataclasses
import functools
import importlib
import io
from collections.abc import Callable
from typing import Any

import ffgen
import thriftpy2
from nifi.flowfile import FlowFile as PeerFlowFile
from nifi.flowfile.stream import FlowFileStreamReader, FlowFileStreamWriter
from thrift.protocol import TBinaryProtocol, TCompactProtocol, TJSONProtocol
from thrift.transport.TTransport import TMemoryBuffer
from thriftpy2.protocol.cybin import TCyBinaryProtocol
from thriftpy2.transport.memory import TCyMemoryBuffer


@dataclasses.dataclass
class Codec:
    encode: Callable[[Any], Any]
    decode: Callable[[bytes], Any]
    attributes: Callable[[Any], dict[str, str]]


def _their_attributes(request: Any) -> Any:
    return request.flowFile.attributes


def ours(idl: str, name: str, protocol: str) -> Codec:
    kind = getattr(importlib.import_module("ffgen" if idl == "flowfile" else idl), name)
    choice = ffgen.Protocol(protocol)
    return Codec(
        lambda value: value.encode(choice),
        lambda data: kind.decode(data, choice),
        lambda request: request.flow_file.attributes,
    )


def apache(idl: str, name: str, protocol: str, *, accelerated: bool) -> Codec:
    kind = getattr(
        importlib.import_module(f"apache.{'ffgen' if idl == 'flowfile' else idl}.ttypes"), name
    )
    plain, fast = {
        "binary": (TBinaryProtocol.TBinaryProtocol, TBinaryProtocol.TBinaryProtocolAccelerated),
        "compact": (
            TCompactProtocol.TCompactProtocol,
            TCompactProtocol.TCompactProtocolAccelerated,
        ),
        "json": (TJSONProtocol.TJSONProtocol, None),
    }[protocol]
    # Making a protocol is slow, so one is kept and given each new buffer.
    if accelerated and fast:
        codec = fast(TMemoryBuffer(), fallback=False)
        encode_fast, decode_fast, spec = (
            codec._fast_encode,
            codec._fast_decode,
            [kind, kind.thrift_spec],
        )

        def decode_accelerated(data: bytes) -> Any:
            value, codec.trans = kind(), TMemoryBuffer(data)
            decode_fast(value, codec, spec)
            return value

        return Codec(lambda value: encode_fast(value, spec), decode_accelerated, _their_attributes)

    def encode(value: Any) -> object:
        buffer = TMemoryBuffer()
        value.write(plain(buffer))
        return buffer.getvalue()

    def decode(data: bytes) -> Any:
        value = kind()
        value.read(plain(TMemoryBuffer(data)))
        return value

    return Codec(encode, decode, _their_attributes)


@functools.cache
def _loaded(idl: str) -> Any:
    return thriftpy2.load(f"idl/{idl}.thrift", f"{idl}_thrift")


def thriftpy(idl: str, name: str) -> Codec:
    """The binary protocol, which is the only one that thriftpy2 has in Cython."""
    kind = getattr(_loaded(idl), name)
    buffer = TCyMemoryBuffer()
    codec = TCyBinaryProtocol(buffer)

    def encode(value: Any) -> object:
        buffer.clean()
        codec.write_struct(value)
        return buffer.getvalue()

    def decode(data: bytes) -> Any:
        buffer.setvalue(data)
        value = kind()
        codec.read_struct(value)
        return value

    return Codec(encode, decode, _their_attributes)


def our_packages() -> Codec:
    return Codec(
        lambda flow_file: ffgen.pack([flow_file]),
        lambda data: ffgen.unpack(data)[0],
        lambda flow_file: flow_file.attributes,
    )


def peer_packages() -> Codec:
    def encode(flow_file: PeerFlowFile) -> bytes:
        buffer = io.BytesIO()
        FlowFileStreamWriter(buffer).write(flow_file)
        return buffer.getvalue()

    return Codec(
        encode,
        lambda data: FlowFileStreamReader(io.BytesIO(data)).read(),
        PeerFlowFile.get_attributes,
    )
