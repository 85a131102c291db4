import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechbridge.rules import Dice
from mechbridge_salvage_union.sheets.notation import name_key, read_damage, read_tech_level, read_traits

THREE_SP = [
    *(
        "3 SP",
        "3sp",
        "3 S.P.",
        "3 s. p.",
        "3-SP",
        " 3  SP ",
        "3\tSP\r\n",
        "3 SP.",
        "3 (SP)",
        "(3 SP)",
        "03 SP",
    ),
    *(
        "Damage: 3 SP",
        "DMG 3SP",
        "damage=3 sp",
        "Damage - 3 SP",
        "Deals 3 SP",
        "3 SP damage",
        "3 damage (SP)",
    ),
    *("SP 3", "SP: 3", "SP3", "SP damage: 3", "3 Structure Points", "3 structure", '"3 SP"', "**3 SP**"),
    *("3\u00a0SP", "3\u202fSP", "\ufeff3 SP", "3\u200b SP", "\uff13 \uff33\uff30", "3.0 SP"),
    *("<p>3 SP</p>", "<b>3</b>&nbsp;SP<br>", "[[3]] SP"),
]


@pytest.mark.parametrize("text", THREE_SP)
def test_three_sp_as_people_type_it(text):
    assert str(read_damage(text)) == "3 SP"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("5HP", "5 HP"),
        ("5 hit points", "5 HP"),
        ("H.P. 5", "5 HP"),
        ("40 SP", "40 SP"),
        ("0 SP", "0 SP"),
        ("X SP", "X SP"),
        ("xsp", "X SP"),
        ("2d20", "2d20"),
        ("2D20 SP", "2d20 SP"),
        ("d6+1 hp", "1d6 + 1 HP"),
        ("Damage: d6", "1d6"),
        ("[[/r 2d6]] SP", "2d6 SP"),
        ("7", "7"),
    ],
)
def test_other_damage(text, reading):
    assert str(read_damage(text)) == reading


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "lots",
            "SP",
            "-3 SP",
            "+3 SP",
            "1.000 SP",
            "3-5 SP",
            "3.5 SP",
            ".5 SP",
            "1,000 SP",
            "3 4 SP",
            "2 x SP",
            "3 SP / 6 HP",
        ),
        *("3 EP", "SP 3 HP", "4/3/2 SP", "3 SP + Burn", "99999 SP", "1d0 SP", "999d20", "3 SP?"),
    ],
)
def test_doubtful_damage_is_never_guessed(text):
    assert read_damage(text) is None


@pytest.mark.parametrize(
    ("text", "key", "amount"),
    [
        *(
            (text, "hot", 2)
            for text in ("Hot (2)", "hot(2)", "HOT 2", "Hot: 2", "Hot [2]", "Hot2", "Hot ( 2 ).")
        ),
        *((text, "multiattack", 3) for text in ("Multiattack (3)", "Multi-Attack (3)", "multi attack x3")),
        ("Hot (X)", "hot", "X"),
        ("hot x", "hot", "X"),
        ("Explosive (1d20)", "explosive", Dice.parse("d20")),
        ("Deadly (Creatures Only)", "deadly", None),
        ("Anti Organic", "antiorganic", None),
        ("Armor", "armour", None),
        ("Range: Close/Long", "range", None),
        ("N Salvage: 5", "nsalvage", 5),
    ],
)
def test_traits(text, key, amount):
    assert {name: trait.amount for name, trait in read_traits([text]).items()} == {key: amount}


@pytest.mark.parametrize("value", ["Energy, Hot (1)", "Energy // Hot (1)", ["Energy; Hot (1)", None, 4, ""]])
def test_traits_in_one_text(value):
    assert list(read_traits(value)) == ["energy", "hot"]


@pytest.mark.parametrize(
    ("value", "level"),
    [("T2", 2), ("t 2", 2), ("Tech Level 2", 2), ("TL2", 2), (2, 2), ("TB", None), ("T7", None)],
)
def test_tech_levels(value, level):
    assert read_tech_level(value) == level


@pytest.mark.parametrize(
    "name", ["Armor Plating", "armour plating (Copy)", "Armour Plating 2", "ARMOUR-PLATING"]
)
def test_an_item_is_known_however_it_is_spelt(name):
    assert name_key(name) == "armourplating"


PIECES = [*"0123456789dDxX+-.,:()[]<>&/ \u00a0²٣", "SP", "hp", "Damage", "Hot", "Burn", "99999"]
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(TEXTS)
def test_any_damage_text_has_no_reading_or_one_that_reads_back(text):
    damage = read_damage(text)
    assert damage is None or read_damage(str(damage)) == damage


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(TEXTS, max_size=3))
def test_any_trait_text_gives_named_traits(texts):
    assert all(key and key == trait.key for key, trait in read_traits(texts).items())
