import io
import pickle
import struct
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Pipe, flow_files, refusal

from ffgen import FlowFile, FlowFileRequest, Limits, Protocol, RecordSet, wire

each_protocol = pytest.mark.parametrize("protocol", Protocol)


@each_protocol
@given(number=st.integers(-(1 << 63), (1 << 63) - 1), flow_file=flow_files)
def test_a_request_survives_buffers_and_streams(protocol, number, flow_file):
    request = FlowFileRequest(number, flow_file)
    data = request.encode(protocol)
    decoded = FlowFileRequest.decode(memoryview(data), protocol)
    assert decoded == request == FlowFileRequest.decode_from(Pipe(data), protocol)
    assert list(decoded.flow_file.attributes) == list(flow_file.attributes)


@each_protocol
@pytest.mark.parametrize("wrap", [io.BytesIO, Pipe, lambda data: io.BufferedReader(Pipe(data, 50))])
def test_a_stream_is_left_just_after_each_value(protocol, wrap):
    values = [FlowFile({"n": str(size)}, bytes(size)) for size in (0, 70, 20_000, 3)]
    stream = wrap(b"".join(value.encode(protocol) for value in values) + b"rest")
    assert [FlowFile.decode_from(stream, protocol) for _ in values] == values
    assert stream.read() == b"rest"


@each_protocol
def test_every_cut_is_truncated_at_its_length(protocol):
    data = RecordSet([FlowFile({"a": 'é"\\'}, b"hi")] * 2).encode(protocol)
    for length in range(len(data)):
        error = refusal(RecordSet.decode, data[:length], protocol)
        assert (error.kind, error.offset) == ("truncated", length)


def test_a_declared_length_allocates_nothing_ahead_of_its_bytes():
    tracemalloc.start()
    error = refusal(FlowFile.decode_from, Pipe(bytes.fromhex("0b000f3fff0000") + b"abc"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (error.kind, error.path, peak < 1 << 20) == ("truncated", "content", True)


def test_an_error_says_where():
    data = RecordSet([FlowFile(), FlowFile({"a": "b", "c": "d"})]).encode()
    error = pickle.loads(
        pickle.dumps(refusal(RecordSet.decode, data, Protocol.BINARY, Limits(attributes=1)))
    )
    assert str(error).startswith("flowFiles[1].attributes, offset 34: too_large: ")


def test_a_protocol_is_not_guessed_from_a_string():
    with pytest.raises(TypeError, match="Protocol"):
        FlowFile().encode("compact")


@given(st.floats(allow_nan=False))
def test_the_text_of_a_double_keeps_every_bit(number):
    assert struct.pack("d", wire.parse_double(wire.format_double(number))) == struct.pack(
        "d", number
    )


@pytest.mark.parametrize(
    "text", ["1.0", "0.001", "1.0E7", "1.0E-4", "-1.2345E22", "9999999.0", "-0.0"]
)
def test_a_double_is_laid_out_as_in_java(text):
    assert wire.format_double(float(text)) == text
