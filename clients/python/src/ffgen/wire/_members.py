"""Finds the member of an enum for a number that was read."""

from typing import Final, Generic, TypeVar, final

from ffgen.wire._enums import OpenEnum
from ffgen.wire._native import i64

_E = TypeVar("_E", bound=OpenEnum)

_LISTED: Final = 32


@final
class Members(Generic[_E]):
    """An enum's members by number, which is many times faster than calling the enum."""

    def __init__(self, kind: type[_E]) -> None:
        self._kind = kind
        self._named = {int(member): member for member in kind}
        self._listed = [self._named.get(number) for number in range(_LISTED)]

    def find(self, number: i64) -> _E:
        if 0 <= number < _LISTED and (member := self._listed[number]) is not None:
            return member
        return self._named[number] if number in self._named else self._kind(number)
