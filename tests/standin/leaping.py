"""`darkpowers`, but each SIGUSR1 moves its timers on, so that a test need not sit out a long wait."""

import asyncio
import signal
import time

from bot.cli import main

LEAP_SECONDS = 25
ahead = 0


def leap(*_):
    global ahead
    ahead += LEAP_SECONDS
    asyncio.get_running_loop().call_soon_threadsafe(lambda: None)


if __name__ == "__main__":
    asyncio.BaseEventLoop.time = lambda _loop: time.monotonic() + ahead
    signal.signal(signal.SIGUSR1, leap)
    main()
