"""Which form of the package is running."""

import types
from typing import Final


def _probe() -> None:
    pass


COMPILED: Final = not isinstance(_probe, types.FunctionType)
"""Whether mypyc compiled this package.

Compiled code is quickest a byte at a time, and may call librt, which mypyc links in without an
import. Plain code is quickest when it leaves whole values to `struct`, `join` and `decode`.
"""
