"""Skips a value of Thrift's JSON protocol by its wire type.

A general JSON skipper will not do: a map key that is a struct or a container has no quotes.
"""

from typing import Final

from ffgen.wire import _binary, _json
from ffgen.wire._json import read_json_token
from ffgen.wire._reader import Reader

_QUOTED_AS_KEYS: Final = {
    _binary.TYPE_BOOL: _json.read_json_bool,
    _binary.TYPE_I8: _json.read_json_i8,
    _binary.TYPE_I16: _json.read_json_i16,
    _binary.TYPE_I32: _json.read_json_i32,
    _binary.TYPE_I64: _json.read_json_i64,
}


def read_json_skip(r: Reader, key: int) -> None:
    wire_type = key & 0xFF
    if wire_type in _QUOTED_AS_KEYS:
        _QUOTED_AS_KEYS[wire_type](r)
    elif wire_type == _binary.TYPE_DOUBLE:
        _json.read_json_double(r)
    elif wire_type in (_binary.TYPE_STRING, _binary.TYPE_UUID):
        _json.read_json_raw(r)
    else:
        r.enter()
        if wire_type == _binary.TYPE_STRUCT:
            inner = 0
            while inner := _json.read_json_field(r, inner):
                read_json_skip(r, inner)
        elif wire_type == _binary.TYPE_MAP:
            _skip_json_map(r)
        else:
            _skip_json_list(r)
        r.depth -= 1


def _skip_json_list(r: Reader) -> None:
    types, count = _json.read_json_header(r, 1)
    for _ in range(r.need_elements(count, 1)):
        read_json_token(r, _json.COMMA)
        read_json_skip(r, types[0])
    read_json_token(r, _json.CLOSE_ARRAY)


def _skip_json_map(r: Reader) -> None:
    (key, value), count = _json.read_json_header(r, 2)
    r.need_elements(count, 2)
    read_json_token(r, _json.COMMA)
    read_json_token(r, _json.OPEN_OBJECT)
    for index in range(count):
        if index:
            read_json_token(r, _json.COMMA)
        if key in _QUOTED_AS_KEYS:
            read_json_token(r, _json.QUOTE)
            read_json_skip(r, key)
            read_json_token(r, _json.QUOTE)
        else:
            read_json_skip(r, key)
        read_json_token(r, _json.COLON)
        read_json_skip(r, value)
    read_json_token(r, _json.CLOSE_OBJECT)
    read_json_token(r, _json.CLOSE_ARRAY)
