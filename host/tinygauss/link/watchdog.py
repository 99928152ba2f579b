"""Run a program until standard input ends or brings a byte: `python watchdog.py PROGRAM ARGS...`.

The system closes that pipe however the parent dies, even by SIGKILL, so the program never outlives
it. No signal handler in the parent could promise that.
"""

import ctypes
import os
import signal
import subprocess
import sys

_PR_SET_PDEATHSIG = 1


def _die_with_watchdog() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def main() -> None:
    """Start the program, wait for the parent's word or death, and end the program."""
    program = subprocess.Popen(
        sys.argv[1:],
        stdin=subprocess.DEVNULL,
        preexec_fn=_die_with_watchdog if sys.platform == "linux" else None,
    )
    try:
        os.close(sys.stderr.fileno())  # so that the parent sees it end when the program does
        os.read(sys.stdin.fileno(), 1)
    finally:
        program.kill()
        program.wait()


if __name__ == "__main__":
    main()
