"""The thread on which the scripted servers run."""

from __future__ import annotations

import asyncio
import ssl
import threading
from typing import Any, Callable, TypeVar

T = TypeVar("T")


class ServerThread:
    """An exception in a route or a server fails the test, in close()."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._errors: list[BaseException] = []
        self.loop.set_exception_handler(self._note_error)
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()

    def _note_error(self, _loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        # Clients hang up and refuse certificates as they please.
        if error and not isinstance(error, (ConnectionError, ssl.SSLError)):
            self._errors.append(error)

    def call(self, function: Callable[[], T]) -> T:
        """Runs `function` on the thread and waits for its result."""

        async def run() -> T:
            return function()

        return asyncio.run_coroutine_threadsafe(run(), self.loop).result()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(_cancel_tasks(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()
        if self._errors:
            raise AssertionError("a scripted server failed") from self._errors[0]


async def _cancel_tasks() -> None:
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    if others:
        await asyncio.wait(others)
    await asyncio.sleep(0)  # lets aborted transports close their sockets
