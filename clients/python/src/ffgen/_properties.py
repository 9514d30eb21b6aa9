"""Attributes as the XML of Java's `Properties`, which the V1 format uses."""

import re
import secrets
from xml.parsers import expat

from ffgen._errors import DataError, ErrorKind
from ffgen._options import Attributes
from ffgen.wire import refuse_blank

_OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE properties\n'
    '  SYSTEM "http://java.sun.com/dtd/properties.dtd">\n<properties>'
)
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
_NUMBERED = [*b"\t\n\r", *range(0x7F, 0x85), *range(0x86, 0xA0)]
_ESCAPES = str.maketrans(_NAMED) | {code: f"&#{code};" for code in _NUMBERED}
_UNREADABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe-\U0010ffff]")

# A reference, or else a stretch in which "&" is plain text.
_REFERENCE = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(#?)([^\s&;<]*);", re.DOTALL
)
_CONTROL = re.compile(rb"0*([1-9]|[12][0-9]|3[01])|x0*(1[0-9a-fA-F]|[1-9a-fA-F])")


def encode(attributes: Attributes) -> bytes:
    """Returns the document, if NiFi could read every character of it back."""
    lines = [_OPENING]
    for key, value in attributes.items():
        refuse_blank(key)
        if found := _UNREADABLE.search(key) or _UNREADABLE.search(value):
            detail = f"V1 cannot carry U+{ord(found[0]):04X}, which the attribute {key!r} has"
            raise DataError(ErrorKind.INVALID_VALUE, detail)
        lines.append(
            f'  <entry key="{key.translate(_ESCAPES)}">{value.translate(_ESCAPES)}</entry>'
        )
    return ("\n".join(lines) + "</properties>").encode()


def decode(document: bytes, most: int, offset: int) -> Attributes:
    """Returns at most `most` attributes from a document that lies at `offset` in the input."""
    try:
        document.decode()
    except UnicodeDecodeError as error:
        detail = "the attributes are not valid UTF-8"
        raise DataError(ErrorKind.INVALID_TEXT, detail, offset + error.start) from None
    return _Parser(most, offset).parse(document)


class _Parser:
    def __init__(self, most: int, offset: int) -> None:
        self._room = most
        self._offset = offset
        self._attributes: Attributes = {}
        self._open: list[str] = []
        self._key = ""
        self._text: list[str] = []
        # NiFi writes references to control characters, which XML 1.0 forbids.
        # They pass the parser behind a mark that no document can foresee.
        self._mark = secrets.token_hex()

    def parse(self, document: bytes) -> Attributes:
        parser = expat.ParserCreate("UTF-8")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.StartDoctypeDeclHandler = self._doctype
        try:
            parser.Parse(_REFERENCE.sub(self._hide_control, document), True)
        except expat.ExpatError as error:
            raise self._malformed(f"the attributes are not XML: {error}") from None
        return self._attributes

    def _hide_control(self, match: re.Match[bytes]) -> bytes:
        if match[1] == b"" and match[0].decode() not in _NAMED.values():
            raise self._malformed("the attributes refer to an entity")
        if match[1] and (control := _CONTROL.fullmatch(match[2])):
            code = int(control[1]) if control[1] else int(control[2], 16)
            return f"{self._mark}{code:02}".encode()
        return match[0]

    def _reveal_controls(self, text: str) -> str:
        first, *rest = text.split(self._mark)
        return first + "".join(chr(int(piece[:2])) + piece[2:] for piece in rest)

    def _doctype(self, name: str, system: str | None, public: str | None, subset: bool) -> None:
        if subset:
            raise self._malformed("the attributes have declarations of their own")

    def _start(self, name: str, given: dict[str, str]) -> None:
        self._open.append(name)
        self._text.clear()
        if self._open == ["properties", "entry"] and "key" in given:
            self._key = given["key"]
            self._room -= 1
            if self._room < 0:
                raise DataError(ErrorKind.TOO_LARGE, "too many attributes", self._offset)
        elif self._open not in (["properties"], ["properties", "comment"]):
            raise self._malformed(f"the attributes have an unexpected <{name[:40]}>")

    def _end(self, name: str) -> None:
        if self._open.pop() == "entry":
            value = self._reveal_controls("".join(self._text))
            self._attributes[self._reveal_controls(self._key)] = value

    def _malformed(self, detail: str) -> DataError:
        return DataError(ErrorKind.MALFORMED, detail, self._offset)
