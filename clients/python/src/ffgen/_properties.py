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

# What comes before the root carries no data, and is passed over unless it could declare entities.
_PROLOG = re.compile("\ufeff?(?:[ \t\r\n]|<[?!][^<>\\[]*>)*+(?=<properties)")
# A numeric reference, or else a stretch in which "&" is plain text.
_REFERENCE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&#0*([0-9]{1,5});|&#x0*([0-9a-fA-F]{1,4});", re.DOTALL
)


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
        text = document.decode()
    except UnicodeDecodeError as error:
        detail = "the attributes are not valid UTF-8"
        raise DataError(ErrorKind.INVALID_TEXT, detail, offset + error.start) from None
    return _Parser(most, offset).parse(text)


class _Parser:
    def __init__(self, most: int, offset: int) -> None:
        self._room = most
        self._offset = offset
        self._attributes: Attributes = {}
        self._open: list[str] = []
        self._key = ""
        self._text: list[str] = []
        # NiFi writes references to control characters, and Java to surrogates, which XML forbids.
        # They pass the parser behind a mark that no document can foresee.
        self._mark = secrets.token_hex()

    def parse(self, document: str) -> Attributes:
        prolog = _PROLOG.match(document)
        if not prolog:
            raise self._malformed("the attributes do not start as Java's XML properties")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        try:
            parser.Parse(_REFERENCE.sub(self._hide, document[prolog.end() :]), True)
        except expat.ExpatError as error:
            raise self._malformed(f"the attributes are not XML: {error}") from None
        return self._attributes

    def _hide(self, match: re.Match[str]) -> str:
        code = int(match[1]) if match[1] else int(match[2] or "0", 16)
        forbidden = 0 < code < 0x20 or 0xD800 <= code < 0xE000
        return f"{self._mark}{code:04x}" if forbidden else match[0]

    def _reveal(self, text: str) -> str:
        first, *rest = text.split(self._mark)
        if not rest:
            return text
        units = first + "".join(chr(int(piece[:4], 16)) + piece[4:] for piece in rest)
        try:
            return units.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            detail = "a reference names half of a surrogate pair"
            raise DataError(ErrorKind.INVALID_TEXT, detail, self._offset) from None

    def _characters(self, text: str) -> None:
        if len(self._open) > 1:
            self._text.append(text)
        elif text.strip(" \t\r\n"):
            raise self._malformed("there is text between the entries")

    def _start(self, name: str, given: dict[str, str]) -> None:
        self._open.append(name)
        self._text.clear()
        if self._open == ["properties", "entry"] and list(given) == ["key"]:
            self._key = given["key"]
            self._room -= 1
            if self._room < 0:
                raise DataError(ErrorKind.TOO_LARGE, "too many attributes", self._offset)
        elif self._open not in (["properties"], ["properties", "comment"]):
            raise self._malformed(f"the attributes have an unexpected <{name[:40]}>")

    def _end(self, name: str) -> None:
        if self._open.pop() == "entry":
            value = self._reveal("".join(self._text))
            self._attributes[self._reveal(self._key)] = value

    def _malformed(self, detail: str) -> DataError:
        return DataError(ErrorKind.MALFORMED, detail, self._offset)
