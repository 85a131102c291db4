import io
import os
import sys

import pytest

from mechbridge.cli.terminal import say


class Console(io.TextIOWrapper):
    def isatty(self):
        return True


def printed(monkeypatch, text, kind=io.TextIOWrapper, encoding="utf-8"):
    stream = kind(io.BytesIO(), encoding=encoding, newline="\n")
    monkeypatch.setattr(sys, "stdout", stream)
    say(text)
    return stream.buffer.getvalue().decode(encoding)


def test_a_name_cannot_steer_the_terminal_or_forge_a_line(monkeypatch):
    name = "a\x1b[2J\x9b\r\nb\u202e\ud83d [bold]Zoë[/] 🤖"
    assert printed(monkeypatch, name, Console) == "a [2J   b   [bold]Zoë[/] 🤖\n"


def test_a_windows_pipe_gets_what_it_can_hold(monkeypatch):
    assert printed(monkeypatch, "Zoë: 7 − 2 → 5 機", encoding="cp1252") == "Zoë: 7 - 2 -> 5 ?\n"


@pytest.mark.parametrize(
    ("kind", "no_color", "coloured"),
    [(Console, "", True), (Console, "1", False), (io.TextIOWrapper, "", False)],
)
def test_colour_is_for_a_terminal_that_wants_it(monkeypatch, kind, no_color, coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in printed(monkeypatch, "Warning: low fuel", kind)) == coloured


def test_a_terminal_gets_whole_words_and_a_pipe_whole_lines(monkeypatch):
    text = "Saved the file in /home/ada/my-own-folder/config.toml just now"
    assert printed(monkeypatch, text) == f"{text}\n"
    monkeypatch.setattr(Console, "fileno", lambda _: 1)
    monkeypatch.setattr(os, "get_terminal_size", lambda _: os.terminal_size((16, 24)))
    assert printed(monkeypatch, text, Console).splitlines() == [
        "Saved the file",
        "  in",
        "  /home/ada/my-own-folder/config.toml",
        "  just now",
    ]


def test_a_closed_pipe_stops_nothing(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        say("one")
        assert stream.write("two") == 3
