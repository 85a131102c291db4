"""Finds the files that sit inside the package in a wheel, and at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "manifest.json").exists() else _PACKAGE.parents[1]

TEMPLATES = _HOME / "templates"
MANIFEST = _HOME / "manifest.json"
MODULE = _PACKAGE / "module"
