"""Runs a program on a simulated AVR."""

import re
import subprocess


def serial_lines(image, chip, count):
    """The first lines that the program prints. It need not end."""
    command = ["simavr", "--mcu", chip, "--freq", "16000000", image]
    lines = []
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as simulator:
        try:
            for line in simulator.stderr:
                # simavr shows the UART's lines in green, with dots for the line's end.
                found = re.search(r"\x1b\[32m(.*?)\.*$", line)
                assert found, line
                lines.append(found[1])
                if len(lines) == count:
                    break
        finally:
            simulator.kill()
    return lines
