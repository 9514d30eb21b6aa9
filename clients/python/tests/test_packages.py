import io
import pathlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Pipe, flow_files, refusal

from ffgen import FlowFile, Format, PackageReader, PackageWriter, Record, pack, unpack

each_format = pytest.mark.parametrize("format", Format)
CORPUS = pathlib.Path(__file__).parents[4] / "shared/corpus/packages"


def test_the_bytes_are_those_of_nifi():
    expected = bytes.fromhex("4E694669464633 0001 0001 61 0001 62 0000000000000002 6869")
    assert pack([FlowFile({"a": "b"}, b"hi")]) == expected


@pytest.mark.parametrize("format", [Format.V3, Format.V2])
@given(files=st.lists(flow_files, min_size=1, max_size=4), step=st.integers(1, 200))
def test_records_survive_however_the_bytes_arrive(format, files, step):
    package = pack(files, format)
    assert unpack(package, format) == files
    assert list(PackageReader(Pipe(package, step), format).flow_files()) == files


@pytest.mark.skipif(not CORPUS.exists(), reason="../shared/corpus is absent")
@pytest.mark.parametrize("name", ["data.flowfilev3", "flowfilev3", "flowfilev3WithXhtml"])
def test_a_package_from_nifi_is_rewritten_unchanged(name):
    out = io.BytesIO()
    writer = PackageWriter(out)
    with open(CORPUS / name, "rb") as file:
        for record in PackageReader(file):
            writer.write(record)
    assert out.getvalue() == (CORPUS / name).read_bytes()


def test_content_is_a_file_object_until_the_reader_moves_on():
    reader = PackageReader(Pipe(pack([FlowFile({"a": "b"}, "é\n2\n3".encode())] * 3), 5))
    assert list(io.TextIOWrapper(next(reader).content, "utf-8")) == ["é\n", "2\n", "3"]
    second = next(reader).content
    assert second.readline() == "é\n".encode()
    assert next(reader).content.read() == "é\n2\n3".encode()
    assert refusal(second.read).kind == "unusable"


def test_seeking_over_content_still_notices_a_cut():
    package = pack([FlowFile({"a": "b"}, bytes(300_000))])[:-1]
    reader = PackageReader(io.BytesIO(package))
    error = refusal(list, reader)
    assert (error.kind, error.record, error.offset) == ("truncated", 1, len(package))
    assert refusal(next, reader).kind == "unusable"


@each_format
@pytest.mark.parametrize(("size", "content"), [(0, b"x"), (2, b"x"), (2, b"xyz")])
def test_a_wrong_size_leaves_the_record_incomplete(format, size, content):
    out = io.BytesIO()
    writer = PackageWriter(out, format)
    assert (
        refusal(writer.write, Record({"a": "b"}, size, io.BytesIO(content))).kind == "content_size"
    )
    assert refusal(writer.write, FlowFile({"a": "b"})).kind == "unusable"
    assert refusal(unpack, out.getvalue(), format).kind == "truncated"


@each_format
@pytest.mark.parametrize(
    "attributes", [{"a": None}, {None: "a"}, {"a": 1}, {"a": b""}, {"\u3000 ": ""}]
)
def test_a_refused_header_leaves_the_writer_usable(format, attributes):
    out = io.BytesIO()
    writer = PackageWriter(out, format)
    assert refusal(writer.write, FlowFile(attributes)).kind == "invalid_value"
    writer.write(FlowFile({"a\t": "<\r\n&>"}))
    assert unpack(out.getvalue(), format) == [FlowFile({"a\t": "<\r\n&>"})]
