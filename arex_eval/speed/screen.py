"""Timing the screen, in a pseudo-terminal."""

import os
import select
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import FileIO
from pathlib import Path

from arex_eval.speed.cost import Command, Cost, cost_of
from corpus_tools.errors import UserError

_LINES, _COLUMNS = 36, 120
_GIVE_UP_AFTER_S = 120


def cost_on_screen(command: Command, out: Path, last_words: str) -> Cost:
    """From the start until the screen has drawn `last_words`, been sent `q`, and ended."""
    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (_LINES, _COLUMNS))
    command = ["env", "TERM=xterm-256color", f"LINES={_LINES}", f"COLUMNS={_COLUMNS}", *command]
    with FileIO(keyboard), ThreadPoolExecutor(1) as pool:
        was_drawn = pool.submit(_watch, keyboard, last_words.encode())
        try:
            cost = cost_of(command, out, terminal)
        finally:
            os.close(terminal)
        if not was_drawn.result():
            raise UserError(f"the screen never showed “{last_words}”")
    return cost


def _watch(keyboard: int, words: bytes) -> bool:
    """Reads all that is drawn, or the screen would wait for room. One that falls silent is told to quit."""
    recent, was_drawn = b"", False
    with suppress(OSError):  # how Linux says that the other end has closed
        while True:
            if not select.select([keyboard], [], [], _GIVE_UP_AFTER_S)[0]:
                os.write(keyboard, b"q")
            elif chunk := os.read(keyboard, 2**16):
                recent = recent[-len(words) :] + chunk
                if not was_drawn and words in recent:
                    was_drawn = True
                    os.write(keyboard, b"q")
            else:
                break
    return was_drawn
