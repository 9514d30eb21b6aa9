"""Lets one piece of code drive a blocking client and its asyncio twin."""

import asyncio
import inspect
import threading
from typing import Any

# The loop runs between requests too, as a program's does, so that a batch can linger out.
_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, daemon=True).start()


def finish(result: Any) -> Any:
    """The result of a call in either style."""
    if inspect.iscoroutine(result):
        return asyncio.run_coroutine_threadsafe(result, _loop).result()
    return result


def close(client: Any) -> None:
    finish(client.aclose() if hasattr(client, "aclose") else client.close())
