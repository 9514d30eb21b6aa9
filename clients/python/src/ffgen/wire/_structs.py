"""What generated structs share: their names, and errors that say where."""

from typing import Final, TypeVar, final

from ffgen._errors import DataError, ErrorKind, as_data_error
from ffgen.wire._reader import Reader

_T = TypeVar("_T")

_MOST_BYTES: Final = 0x7FFFFFFF


@final
class Fields:
    """The fields of a struct: for each id, its name in the IDL and its name in Python."""

    def __init__(self, names: dict[int, tuple[str, str]]) -> None:
        self.names = names

    def refuse_known(self, r: Reader, key: int) -> None:
        """Refuses a field that is about to be skipped, if only its type is unknown."""
        if key >> 8 in self.names:
            raise r.fault(ErrorKind.WRONG_TYPE, f"the field has the wire type {key & 0xFF}", 1)

    def locate(self, error: DataError, key: int) -> None:
        """Names the field that was being read."""
        if key >> 8 in self.names:
            error.within(self.names[key >> 8][0])

    def missing(self, r: Reader, field: int) -> DataError:
        """The error for a required field that the input lacks."""
        error = r.fault(ErrorKind.MISSING_FIELD, "a required field is absent")
        return error.within(self.names[field][0])

    def unwritable(self, error: Exception, value: object, field: int) -> DataError:
        """The error for a field that could not be written."""
        name, attribute = self.names[field]
        if getattr(value, attribute) is None:
            return DataError(ErrorKind.MISSING_FIELD, "the field is None", 0, name)
        return as_data_error(error).within(name)

    def show(self, value: object, values: tuple[object, ...]) -> str:
        """The `repr` of a struct with these values, less the fields that are unset."""
        return f"{type(value).__name__}({self.show_fields(values)})"

    def show_fields(self, values: tuple[object, ...]) -> str:
        """The same, without the name of the struct."""
        fields = zip(self.names.values(), values, strict=True)
        return ", ".join(f"{names[1]}={item!r}" for names, item in fields if item is not None)


def count_set(members: tuple[object, ...]) -> int:
    """How many members of a union are set."""
    count = 0
    for member in members:
        if member is not None:
            count += 1
    return count


def unwritable(error: Exception, place: str) -> DataError:
    """The error for an element, or a part of a header, that could not be written."""
    return as_data_error(error).within(place)


def too_deep() -> DataError:
    """The error for a value that nests too deeply to write, or that contains itself."""
    return DataError(ErrorKind.TOO_DEEP, "values nest deeper than the limit")


def present(value: _T | None) -> _T:
    """Returns a value that must be set."""
    if value is None:
        raise TypeError("None is not a value")
    return value


def thrift_length(data: object) -> int:
    """The length of a string or binary that is to be written."""
    if isinstance(data, bytes) and len(data) <= _MOST_BYTES:
        return len(data)
    if not isinstance(data, (bytes, bytearray)):
        raise TypeError(f"expected bytes, got {type(data).__name__}")
    if len(data) > _MOST_BYTES:
        raise DataError(ErrorKind.TOO_LARGE, "Thrift cannot hold 2 GiB or more in one value")
    return len(data)


def wrong_elements(r: Reader) -> DataError:
    """The error for a container whose elements have another type than the IDL says."""
    return r.fault(ErrorKind.WRONG_TYPE, "the elements have another wire type")


def unknown_type(r: Reader, wire_type: int) -> DataError:
    """The error for a type code that the protocol lacks."""
    return r.fault(ErrorKind.MALFORMED, f"there is no wire type {wire_type}")
