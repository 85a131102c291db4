"""TOML as people save it: in any of Notepad's encodings, with curly quotes and with Windows paths.

A slip with one possible meaning is mended. Any other is named by its line, which is never quoted, since it
may hold a password.
"""

import codecs
import json
import locale
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from mechbridge.cli.troubles import Trouble

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_PIECE = re.compile(
    r"""
    (?P<kept> \#.* | \"{3}(?s:\\.|[^\\])*?\"{3,5} | '{3}(?s:.)*?'{3,5} | '[^'\n]*' )
    | "(?P<path> (?: [A-Za-z]: | \.{1,2} | ~ | \\\\[\w.$-]+ ) \\ (?!\\) [^"\n]* )"
        (?= [^\S\n]* (?: [\]},\#] | $ ) )
    | (?P<quoted> "(?:\\.|[^"\\\n])*" )
    | (?: [“”„] (?P<curly> [^\n]*? ) [“”"] | " (?P<half> [^"\n]*? ) [“”]
        | [\u2018\u2019] (?P<single> [^\n]*? ) [\u2018\u2019'] ) (?= [^\S\n]* (?: [\]},.=\#] | $ ) )
    | (?<= = ) (?P<truth> [^\S\n]* (?i:true|false) \b )
    | (?P<minus> [\u2212\u2013] (?=\d) )
    | (?P<space> [^\S\n] | [\ufeff\u200b] | ^```\w* )
    """,
    re.VERBOSE | re.MULTILINE,
)
_ACCIDENTAL_ESCAPE = re.compile(r'"(?:[^\\]|\\[\\"uU])*\\[^\\"uU]')
_BACKSLASH = "a backslash between double quotes is a code; put the text between 'single quotes' instead"
_TWICE = "this name is given twice; keep one"
_CURES = {
    "Unescaped": _BACKSLASH,
    "Invalid hex": _BACKSLASH,
    "Cannot overwrite": _TWICE,
    "Cannot declare": _TWICE,
    "Duplicate": _TWICE,
    "Invalid value": 'the value cannot be read; put text between "double quotes", and write yes as true',
    "Expected '='": 'write it as name = value, with "double quotes" round a name that has spaces',
    "Expected ']'": 'write a heading as [one.two], with "double quotes" round a name that has spaces',
    "Illegal character": "a closing quote is missing",
    "Unterminated": "a closing quote is missing",
    'Expected "\'"': "a closing quote is missing",
    "Expected newline": 'something follows the value; put text between "double quotes", and notes after a #',
    "Invalid statement": "write it as name = value, or begin it with # to make it a note",
}


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(toml_text(path))


def toml_text(path: Path) -> str:
    """The file as strict TOML."""
    try:
        text = _decoded(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    except FileNotFoundError:
        hint = f" Notepad saved it as {twin.name}: rename that." if (twin := notepad_twin(path)) else ""
        raise Trouble(f"There is no file {path}.{hint}") from None
    except UnicodeError:
        raise Trouble(f"{path} is not plain text: save it again, with the encoding UTF-8.") from None
    text = _PIECE.sub(lambda piece: _mended(piece, path), text)
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Trouble(_explained(str(error), path, text)) from None
    return text


def notepad_twin(path: Path) -> Path | None:
    """Notepad adds .txt to a name, and Explorer hides it."""
    twin = path.with_name(f"{path.name}.txt")
    return twin if twin.is_file() else None


def _decoded(data: bytes) -> str:
    if encoding := next((name for mark, name in _MARKS.items() if data.startswith(mark)), None):
        return data.decode(encoding)
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # What Notepad calls ANSI.
        return data.decode(locale.getencoding() if sys.platform == "win32" else "cp1252")


def _mended(piece: re.Match[str], path: Path) -> str:
    match piece.lastgroup:
        case "path" | "curly" | "half" | "single" as kind:
            return json.dumps(piece[kind], ensure_ascii=False)
        case "quoted" if _ACCIDENTAL_ESCAPE.match(piece[0]):
            line = piece.string.count("\n", 0, piece.start()) + 1
            raise Trouble(f"{path}, line {line}: {_BACKSLASH}.")
        case "truth":
            return f" {piece[0].strip().lower()}"
        case "minus":
            return "-"
        case "space":
            return " "
    return piece[0]


def _explained(fault: str, path: Path, text: str) -> str:
    place = re.search(r"\(at line (\d+)", fault)
    line = place[1] if place else text.rstrip().count("\n") + 1
    cure = next((cure for start, cure in _CURES.items() if fault.startswith(start)), None)
    return f"{path}, line {line}: {cure or 'this cannot be read as TOML; check its quotes and brackets'}."
