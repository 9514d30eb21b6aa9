"""Values of a fixed width, big-endian unless the name says otherwise."""

import struct
import types
import uuid
from typing import TYPE_CHECKING, Final

from ffgen.wire._reader import Reader

if TYPE_CHECKING:
    # mypyc makes machine integers of these. Uncompiled, they are only annotations.
    from mypy_extensions import i64, u64


def unsigned_at(data: bytes, at: int, width: int) -> int:
    """The unsigned integer of up to 8 bytes at an index."""
    value: u64 = 0
    index: i64 = at
    end: i64 = at + width
    while index < end:
        byte: u64 = data[index]
        value = value << 8 | byte
        index += 1
    return value


COMPILED: Final = not isinstance(unsigned_at, types.FunctionType)
"""Whether mypyc compiled this package. Shifts beat a call to `struct` then, and only then."""

NIL_UUID: Final[uuid.UUID] = uuid.UUID(int=0)
NAN: Final[float] = float("nan")
INFINITY: Final[float] = float("inf")

_SMALL: Final = 256
BYTE: Final = [n.to_bytes(1, "big") for n in range(_SMALL)]
_TWO_BYTES: Final = [n.to_bytes(2, "big") for n in range(_SMALL)]
_FOUR_BYTES: Final = [n.to_bytes(4, "big") for n in range(_SMALL)]
_EIGHT_BYTES: Final = [n.to_bytes(8, "big") for n in range(_SMALL)]

_unpack_i32: Final = struct.Struct(">i").unpack_from
_unpack_i64: Final = struct.Struct(">q").unpack_from
_unpack_double: Final = struct.Struct(">d").unpack_from
_unpack_double_le: Final = struct.Struct("<d").unpack_from
_pack_double: Final = struct.Struct(">d").pack
_pack_double_le: Final = struct.Struct("<d").pack


def write_u8(out: list[bytes], value: int) -> None:
    out.append(value.to_bytes(1, "big"))


def write_u16(out: list[bytes], value: int) -> None:
    out.append(_TWO_BYTES[value] if 0 <= value < _SMALL else value.to_bytes(2, "big"))


def write_u32(out: list[bytes], value: int) -> None:
    out.append(value.to_bytes(4, "big"))


def write_i8(out: list[bytes], value: int) -> None:
    out.append(value.to_bytes(1, "big", signed=True))


def write_i16(out: list[bytes], value: int) -> None:
    out.append(_TWO_BYTES[value] if 0 <= value < _SMALL else value.to_bytes(2, "big", signed=True))


def write_i32(out: list[bytes], value: int) -> None:
    out.append(_FOUR_BYTES[value] if 0 <= value < _SMALL else value.to_bytes(4, "big", signed=True))


def write_i64(out: list[bytes], value: int) -> None:
    out.append(
        _EIGHT_BYTES[value] if 0 <= value < _SMALL else value.to_bytes(8, "big", signed=True)
    )


def write_double(out: list[bytes], value: float) -> None:
    # Multiplying makes anything but a number a TypeError, as it is for the other types.
    out.append(_pack_double(value if isinstance(value, float) else value * 1.0))


def write_double_le(out: list[bytes], value: float) -> None:
    out.append(_pack_double_le(value if isinstance(value, float) else value * 1.0))


def write_uuid(out: list[bytes], value: uuid.UUID) -> None:
    out.append(value.bytes)


def read_u8(r: Reader) -> int:
    if r.pos >= r.end:
        r.need(1)
    r.pos += 1
    return r.data[r.pos - 1]


def read_u16(r: Reader) -> int:
    if r.pos + 2 > r.end:
        r.need(2)
    at = r.pos
    r.pos = at + 2
    return r.data[at] << 8 | r.data[at + 1]


def read_u32(r: Reader) -> int:
    return read_i32(r) & 0xFFFFFFFF


def read_i8(r: Reader) -> int:
    return (read_u8(r) ^ 0x80) - 0x80


def read_i16(r: Reader) -> int:
    return (read_u16(r) ^ 0x8000) - 0x8000


def read_i32(r: Reader) -> int:
    if r.pos + 4 > r.end:
        r.need(4)
    at = r.pos
    r.pos = at + 4
    if COMPILED:
        return (unsigned_at(r.data, at, 4) ^ 0x80000000) - 0x80000000
    value: int = _unpack_i32(r.data, at)[0]
    return value


def read_i64(r: Reader) -> int:
    if r.pos + 8 > r.end:
        r.need(8)
    at = r.pos
    r.pos = at + 8
    if COMPILED and r.data[at] < 0x40:
        return unsigned_at(r.data, at, 8)
    value: int = _unpack_i64(r.data, at)[0]
    return value


def read_double(r: Reader) -> float:
    value: float = _unpack_double(r.take(8))[0]
    return value


def read_double_le(r: Reader) -> float:
    value: float = _unpack_double_le(r.take(8))[0]
    return value


def read_uuid(r: Reader) -> uuid.UUID:
    return uuid.UUID(bytes=r.take(16))
