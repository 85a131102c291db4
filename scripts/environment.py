"""Keeps `.venv` in step with the lock files, using only the standard library."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(lock: str) -> None:
    """Install the versions pinned in `lock`, and this checkout, unless that is already done."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked the version
        sys.exit("mechbridge needs Python 3.11 or newer.")
    wanted = hashlib.sha256(
        b"".join([bytes(ROOT), (ROOT / lock).read_bytes(), (ROOT / "pyproject.toml").read_bytes()])
    ).hexdigest()
    stamp = VENV / f"{lock}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv. This takes a minute, once.", flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    if run("pip", "install", "--quiet", "--disable-pip-version-check", "-r", lock, "-e", "."):
        sys.exit("The packages could not be installed. pip gives the reason above.")
    stamp.write_text(wanted)


def run(module: str, *arguments: str) -> int:
    """Run a module of `.venv` from the top of the checkout, and return its exit status."""
    with subprocess.Popen([PYTHON, "-m", module, *arguments], cwd=ROOT) as process:
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # The child had the same Ctrl-C and is finishing what it has in hand.
