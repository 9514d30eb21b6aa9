"""What mypyc understands, with stand-ins so that plain Python needs no package for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import i32 as i32
    from mypy_extensions import i64 as i64
    from mypy_extensions import mypyc_attr as mypyc_attr
    from mypy_extensions import u64 as u64
else:
    i32 = i64 = u64 = int

    def mypyc_attr(**settings):
        return lambda kind: kind
