import io

import pytest
from hypothesis import strategies as st

import ffgen

keys = st.text(max_size=20).map("k".__add__)
attributes = st.dictionaries(keys, st.text(max_size=300), min_size=1, max_size=12)
flow_files = st.builds(ffgen.FlowFile, attributes, st.binary(max_size=300))


class Pipe(io.RawIOBase):
    """Cannot seek, and gives at most `step` bytes a read."""

    def __init__(self, data, step=1):
        self.inner = io.BytesIO(data)
        self.step = step

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.inner.readinto(memoryview(buffer)[: self.step])


def refusal(work, *arguments):
    with pytest.raises(ffgen.DataError) as raised:
        work(*arguments)
    return raised.value
