"""Run a program, and kill it when standard input closes or receives a byte.

Usage: `python watchdog.py PROGRAM ARGS...`, with a pipe from the parent as standard input.

The operating system closes that pipe however the parent ends, even by SIGKILL. So the program never
outlives the parent. A signal handler in the parent could not guarantee that.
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
    """Start the program, wait until the parent writes a byte or ends, and kill the program."""
    program = subprocess.Popen(
        sys.argv[1:],
        stdin=subprocess.DEVNULL,
        preexec_fn=_die_with_watchdog if sys.platform == "linux" else None,
    )
    try:
        # Close our copy of stderr, so that the parent reads end-of-file when the program exits.
        os.close(sys.stderr.fileno())
        os.read(sys.stdin.fileno(), 1)
    finally:
        program.kill()
        program.wait()


if __name__ == "__main__":
    main()
