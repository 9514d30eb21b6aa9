"""The primitives of Thrift's compact protocol."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ffgen._errors import ErrorKind
from ffgen.wire._fixed import BYTE, read_u8
from ffgen.wire._reader import Reader
from ffgen.wire._structs import present, thrift_length, unknown_type, wrong_elements

if TYPE_CHECKING:
    from mypy_extensions import u64

_TRUE: Final = 1
_FALSE: Final = 2
_BYTES: Final = 8
_LIST: Final = 9
_SET: Final = 10
_MAP: Final = 11
_STRUCT: Final = 12
_LAST_TYPE: Final = 13
_FIXED_WIDTHS: Final = {
    _TRUE: 1,
    _FALSE: 1,
    3: 1,
    7: 8,
    13: 16,
}  # bool, i8, double and uuid
_VARINT_BITS: Final = {4: 16, 5: 32, 6: 64}
_LONG_LIST: Final = 15


def write_varint(out: list[bytes], value: int) -> None:
    if value < 0x80:
        out.append(BYTE[value])
        return
    # Each part of the output has its cost, so up to seven bytes are gathered in one.
    rest: u64 = value
    word: u64 = 0
    shift: u64 = 0
    while rest > 0x7F and shift < 48:
        word |= (rest & 0x7F | 0x80) << shift
        rest >>= 7
        shift += 8
    more = rest > 0x7F
    word |= (rest & 0x7F | 0x80 if more else rest) << shift
    out.append(int(word).to_bytes(int(shift >> 3) + 1, "little"))
    if more:
        write_varint(out, rest >> 7)


def write_zigzag16(out: list[bytes], value: int) -> None:
    _write_zigzag(out, value, 16)


def write_zigzag32(out: list[bytes], value: int) -> None:
    _write_zigzag(out, value, 32)


def write_zigzag64(out: list[bytes], value: int) -> None:
    _write_zigzag(out, value, 64)


def _write_zigzag(out: list[bytes], value: int, bits: int) -> None:
    folded = value + value if value >= 0 else -1 - value - value
    if folded < 0x80:
        out.append(BYTE[folded])
    elif folded > 0xFFFF and (bits == 16 or folded >> 32 >> bits - 32):
        raise OverflowError(f"{value} needs more than {bits} bits")
    else:
        write_varint(out, folded)


def write_compact_bool(out: list[bytes], value: bool) -> None:
    out.append(BYTE[_TRUE if present(value) else _FALSE])


def write_compact_string(out: list[bytes], value: str) -> None:
    write_compact_bytes(out, value.encode())


def write_compact_bytes(out: list[bytes], value: bytes) -> None:
    write_varint(out, thrift_length(value))
    out.append(value)


def write_compact_list(out: list[bytes], count: int, element: int) -> None:
    if count < _LONG_LIST:
        out.append(BYTE[count << 4 | element])
    else:
        out.append(BYTE[_LONG_LIST << 4 | element])
        write_varint(out, count)


def write_compact_map(out: list[bytes], count: int, key: int, value: int) -> None:
    write_varint(out, count)
    if count:
        out.append(BYTE[key << 4 | value])


def write_compact_field(out: list[bytes], previous: int, field: int, wire_type: int) -> None:
    if 0 < field - previous < 16:
        out.append(BYTE[field - previous << 4 | wire_type])
    else:
        out.append(BYTE[wire_type])
        write_zigzag16(out, field)


def _read_unsigned(r: Reader, bits: u64) -> u64:
    value: u64 = 0
    shift: u64 = 0
    while True:
        if r.pos >= r.end:
            r.need(1)
        byte: u64 = r.data[r.pos]
        r.pos += 1
        if shift + 7 > bits and byte >> bits - shift:
            raise r.fault(ErrorKind.MALFORMED, f"a number needs more than {bits} bits", 1)
        if byte < 0x80:
            return value | byte << shift
        value |= byte - 0x80 << shift
        shift += 7


def read_varint(r: Reader) -> int:
    if r.pos < r.end and r.data[r.pos] < 0x80:
        r.pos += 1
        return r.data[r.pos - 1]
    return _read_unsigned(r, 31)


def read_zigzag16(r: Reader) -> int:
    folded = _read_unsigned(r, 16)
    return ~int(folded >> 1) if folded & 1 else int(folded >> 1)


def read_zigzag32(r: Reader) -> int:
    folded = _read_unsigned(r, 32)
    return ~int(folded >> 1) if folded & 1 else int(folded >> 1)


def read_zigzag64(r: Reader) -> int:
    folded = _read_unsigned(r, 64)
    return ~int(folded >> 1) if folded & 1 else int(folded >> 1)


def read_compact_bool(r: Reader) -> bool:
    return read_u8(r) == _TRUE


def read_compact_string(r: Reader) -> str:
    return r.text(read_varint(r))


def read_compact_bytes(r: Reader) -> bytes:
    return r.take(read_varint(r))


def _differs(found: int, expected: int) -> bool:
    return found != expected and (found != _FALSE or expected != _TRUE)


def _list_count(r: Reader, header: int) -> int:
    return read_varint(r) if header >> 4 == _LONG_LIST else header >> 4


def read_compact_list(r: Reader, element: int, least: int) -> int:
    header = read_u8(r)
    count = _list_count(r, header)
    if count and _differs(header & 0xF, element):
        raise wrong_elements(r)
    return r.need_elements(count, least)


def read_compact_map(r: Reader, key: int, value: int, least: int) -> int:
    count = read_varint(r)
    if not count:
        return 0
    types = read_u8(r)
    if types != key << 4 | value and (_differs(types >> 4, key) or _differs(types & 0xF, value)):
        raise wrong_elements(r)
    return r.need_elements(count, least)


def read_compact_field(r: Reader, previous: int) -> int:
    if r.pos >= r.end:
        r.need(1)
    header = r.data[r.pos]
    r.pos += 1
    if not header:
        return 0
    wire_type = header & 0xF
    if not wire_type:
        raise unknown_type(r, wire_type)
    if header < 0x10:
        return read_zigzag16(r) * 0x100 + wire_type
    return ((previous >> 8) + (header >> 4)) * 0x100 + wire_type


def read_compact_skip(r: Reader, key: int) -> None:
    if key & 0xFF not in (_TRUE, _FALSE):
        _skip_compact(r, key & 0xFF)


def _skip_compact(r: Reader, wire_type: int) -> None:
    if wire_type in _FIXED_WIDTHS:
        r.skip(_FIXED_WIDTHS[wire_type])
    elif wire_type in _VARINT_BITS:
        _read_unsigned(r, _VARINT_BITS[wire_type])
    elif wire_type == _BYTES:
        r.skip(read_varint(r))
    elif wire_type in (_STRUCT, _LIST, _SET, _MAP):
        r.enter()
        if wire_type == _STRUCT:
            while inner := read_compact_field(r, 0):
                read_compact_skip(r, inner)
        elif wire_type != _MAP:
            header = read_u8(r)
            _skip_compact_elements(r, _list_count(r, header), [header & 0xF])
        elif count := read_varint(r):
            header = read_u8(r)
            _skip_compact_elements(r, count, [header >> 4, header & 0xF])
        r.depth -= 1
    else:
        raise unknown_type(r, wire_type)


def _skip_compact_elements(r: Reader, count: int, types: list[int]) -> None:
    for wire_type in types:
        if count and not _TRUE <= wire_type <= _LAST_TYPE:
            raise unknown_type(r, wire_type)
    for _ in range(r.need_elements(count, sum(_FIXED_WIDTHS.get(t, 1) for t in types))):
        for wire_type in types:
            _skip_compact(r, wire_type)
