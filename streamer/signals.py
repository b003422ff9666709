"""The signals that ask srr to stop: Ctrl-C, SIGTERM, and a closed terminal."""

import signal
import sys
from collections.abc import Callable


def interrupt_on_signals() -> None:
    """Treat each as Ctrl-C, so that temporary files are removed on the way out."""
    for number in _stopping():
        signal.signal(number, signal.default_int_handler)


def call_on_signals(stop: Callable[[], None]) -> None:
    """Call `stop` on the running event loop, instead of interrupting it."""
    import asyncio

    loop = asyncio.get_running_loop()
    for number in _stopping():
        if sys.platform == "win32":  # its event loop takes no handlers, but wakes for signals
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        else:
            loop.add_signal_handler(number, stop)


def _stopping() -> list[signal.Signals]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it
        numbers.append(signal.SIGHUP)
    return numbers
