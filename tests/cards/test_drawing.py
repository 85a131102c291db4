import re

import pytest

from mechbridge.cards import Card, Cards, TemplateFault
from mechbridge.rules import Audience, Line, secret
from tests.support.games import BRAWL, ROOT

LINES = [
    Line("note", "A plain hit"),
    Line("note", "Psst", audience=Audience.GM),
    Line("stars", "Wren sees stars", data={"count": 2}),
    Line("section", "Round two", children=[Line("working", f"3 + {secret(4, '?')}", folded=True)]),
]


def draw(folder=None, audience=Audience.TABLE, complaints=None):
    cards = Cards({"brawl": BRAWL}, folder, None if complaints is None else complaints.append)
    return cards.draw(Card(audience, "Ox swings", LINES, "brawl", 7, "applied"))


def test_the_outcome_is_on_the_face_and_the_working_folds_away():
    face, _, folded = draw().partition("<details")
    assert ["A plain hit" in face, "★★" in face, "Round two" in face] == [True, True, False]
    assert ["Round two" in folded, "3 + ?" in folded] == [True, True]


def test_each_audience_gets_its_own_lines():
    assert ["Psst" in draw(audience=each) for each in Audience] == [False, False, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_override_need_define_only_what_it_changes(tmp_path, encoding):
    (tmp_path / "lines.html.j2").write_bytes(
        "{% macro note(line) %}\r\n<p>» {{ line.text }}</p>{% endmacro %}".encode(encoding)
    )
    assert all(text in draw(tmp_path) for text in ("<p>» A plain hit</p>", "★★"))


def test_a_folder_named_for_a_ruleset_comes_first_and_each_card_extends_the_next(tmp_path):
    (tmp_path / "brawl").mkdir()
    for folder, word in ((tmp_path, "House"), (tmp_path / "brawl", "Tavern")):
        (folder / "card.html.j2").write_text(
            f'{{% extends "card.html.j2" %}}{{% block heading %}}{word} {{{{ super() }}}}{{% endblock %}}'
        )
    assert re.search("Tavern House .*Ox swings", draw(tmp_path), re.DOTALL)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ card.titel }}", "titel"),
        ("{{ card.__class__.__mro__ }}", "unsafe"),
        ("{% include '../secret.txt' %}", "TemplateNotFound"),
    ],
)
def test_a_template_that_fails_is_named_and_a_plainer_card_is_drawn(tmp_path, template, cause):
    (tmp_path / "secret.txt").write_text("Not for cards")
    (tmp_path / "cards").mkdir()
    (tmp_path / "cards/card.html.j2").write_text(f"\n{template}")
    complaints = []
    assert "★★" in draw(tmp_path / "cards", complaints=complaints)
    assert all(words in complaints[0] for words in ("card.html.j2, line 2", cause))


def test_a_template_that_cannot_be_read_stops_the_start(tmp_path):
    with pytest.raises(TemplateFault, match="does not exist"):
        draw(tmp_path / "nowhere")
    (tmp_path / "card.html.j2").write_text("\n\n{% if %}")
    with pytest.raises(TemplateFault, match=r"card\.html\.j2 has a mistake on line 3"):
        draw(tmp_path)


def test_a_misnamed_template_is_not_silently_ignored(tmp_path):
    (tmp_path / "Card.html.j2.txt").write_text("Mine")
    with pytest.raises(TemplateFault, match=r"rename it card\.html\.j2"):
        draw(tmp_path)


def test_the_manuals_templates_work(tmp_path):
    manual = (ROOT / "docs/custom-cards.md").read_text("utf-8")
    for name, source in re.findall(r"`(\S+\.j2)`:\n\n```jinja\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(source, "utf-8")
    assert all(text in draw(tmp_path) for text in ("Tuesday", "▸ A plain hit"))
