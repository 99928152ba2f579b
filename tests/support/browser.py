"""Pages opened in headless Chromium.

As a script: python tests/support/browser.py PAGE.html PICTURE.png [WIDTH HEIGHT]
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, "Chromium is not on PATH: `make setup-dev` installs it"
    return found


def _run(page, *flags):
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [find_chromium(), *_FLAGS, f"--user-data-dir={profile}", *flags]
        command += ["--no-sandbox"] * as_root + [Path(page).resolve().as_uri()]
        return subprocess.run(command, check=True, capture_output=True, timeout=120).stdout.decode()


def screenshot(page, picture, width=1200, height=1000):
    _run(page, f"--screenshot={Path(picture).resolve()}", f"--window-size={width},{height}")


def evaluate(page, expression, widths):
    """The value of a JavaScript `expression` of `page` (its document), at each window width.

    The page forbids scripts, so it is loaded unchanged into frames of one that does not.
    """
    source = Path(page).resolve().as_uri()
    frames = "".join(f'<iframe src="{source}" width={w} height=900></iframe>' for w in widths)
    script = f"""onload = () => document.body.textContent = JSON.stringify(
        Array.from(frames, frame => frame.document).map(page => {expression}))"""
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.html")
        probe.write_text(f"<!doctype html><script>{script}</script><body>{frames}</body>")
        dom = _run(probe, "--allow-file-access-from-files", "--dump-dom")
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


if __name__ == "__main__":
    screenshot(*sys.argv[1:])
