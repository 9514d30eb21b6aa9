"""Attributes as one block of strings, each after its byte count.

Latin-1 maps each byte to the character of the same number. The block is therefore handled as
one Latin-1 string, in which an ASCII key or value needs no encoding or decoding of its own.
"""

import struct
from collections.abc import Callable
from typing import Final, final

from ffgen._errors import DataError, ErrorKind
from ffgen._options import Attributes
from ffgen.wire._fixed import COMPILED, unsigned_at
from ffgen.wire._reader import Reader

_BLANKS: Final = (
    "".join(map(chr, [*range(0x21), 0x1680, *range(0x2000, 0x2007), *range(0x2008, 0x200B)]))
    + "\u2028\u2029\u205f\u3000"
)
_PREPARED: Final = 256


def refuse_blank(key: str) -> None:
    """Refuses a key that NiFi would not put on a FlowFile."""
    if not key.strip(_BLANKS):
        raise DataError(ErrorKind.INVALID_VALUE, "an attribute has a blank key")


def check_attribute_count(r: Reader, count: int) -> None:
    """Refuses more attributes than the limit allows."""
    if count > r.limits.attributes:
        raise r.fault(ErrorKind.TOO_LARGE, f"{count} attributes are above the limit")


@final
class Pairs:
    """Moves attributes whose byte counts follow one rule.

    A count up to `quick_max` is a big-endian integer of `quick_bytes` under that rule.
    """

    def __init__(
        self,
        write_length: Callable[[list[bytes], int], None],
        read_length: Callable[[Reader], int],
        quick_bytes: int,
        quick_max: int,
    ) -> None:
        self.write_length = write_length
        self.read_length = read_length
        self.quick_bytes = quick_bytes
        self.quick_max = quick_max
        self.unpack: Callable[[bytes, int], tuple[int, ...]] = struct.Struct(
            {1: ">B", 2: ">H", 4: ">I", 8: ">Q"}[quick_bytes]
        ).unpack_from
        self.prefixes = [self._prefix(size) for size in range(min(_PREPARED, quick_max + 1))]

    def _prefix(self, size: int) -> str:
        out: list[bytes] = []
        self.write_length(out, size)
        return b"".join(out).decode("latin-1")

    def write(self, out: list[bytes], attributes: Attributes, refuse_blank_keys: bool) -> None:
        prefixes = self.prefixes
        prepared = len(prefixes)
        block = [""] * (4 * len(attributes))
        at = 0
        for key, value in attributes.items():
            if not key.isascii():
                if refuse_blank_keys:
                    refuse_blank(key)
                key = key.encode().decode("latin-1")
            elif refuse_blank_keys and key < "!":
                refuse_blank(key)
            if not value.isascii():
                value = value.encode().decode("latin-1")
            size = len(key)
            block[at] = prefixes[size] if size < prepared else self._prefix(size)
            block[at + 1] = key
            size = len(value)
            block[at + 2] = prefixes[size] if size < prepared else self._prefix(size)
            block[at + 3] = value
            at += 4
        out.append("".join(block).encode("latin-1"))

    def read(self, r: Reader, count: int) -> Attributes:
        if count > r.limits.attributes:
            check_attribute_count(r, count)
        attributes: Attributes = {}
        width, most, unpack = self.quick_bytes, self.quick_max, self.unpack
        while True:
            data, at, end = r.data, r.pos, r.end
            # A second pass over the counts pays only where it is compiled.
            start, text = at, self._ascii_block(r, count) if COMPILED else ""
            try:
                while count:
                    key_at = at + width
                    size = unsigned_at(data, at, width) if COMPILED else unpack(data, at)[0]
                    key_end = key_at + size
                    value_at = key_end + width
                    if size > most or value_at > end:
                        break
                    size = (
                        unsigned_at(data, key_end, width) if COMPILED else unpack(data, key_end)[0]
                    )
                    value_end = value_at + size
                    if size > most or value_end > end:
                        break
                    if text:
                        key = text[key_at - start : key_end - start]
                        attributes[key] = text[value_at - start : value_end - start]
                    else:
                        attributes[data[key_at:key_end].decode()] = data[
                            value_at:value_end
                        ].decode()
                    at = value_end
                    count -= 1
            except (IndexError, struct.error, UnicodeDecodeError):
                pass
            r.pos = at
            if not count:
                return attributes
            # This pair is unusual, faulty or not at hand.
            key = r.text(self.read_length(r))
            attributes[key] = r.text(self.read_length(r))
            count -= 1

    def _ascii_block(self, r: Reader, count: int) -> str:
        """The usual pairs that are at hand as one string, if all their bytes are ASCII."""
        data, at, width = r.data, r.pos, self.quick_bytes
        for _ in range(2 * count):
            size = unsigned_at(data, at, width) if at + width <= r.end else r.end
            if size > self.quick_max or at + width + size > r.end:
                break
            at += width + size
        text = data[r.pos : at].decode("latin-1")
        return text if text.isascii() else ""
