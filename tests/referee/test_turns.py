import pytest

from mechbridge.referee.turns import acting, has_advanced


def combat(round, turn, **initiatives):
    initiatives = initiatives or {"a": 3, "b": 2}
    combatants = [{"_id": name, "initiative": value} for name, value in initiatives.items()]
    return {"_id": "combat", "round": round, "turn": turn, "combatants": combatants}


def test_turns_go_by_initiative_then_by_id_with_the_unrolled_last():
    order = [acting(combat(1, turn, d=None, c=5, b=12, a=5))["_id"] for turn in range(4)]
    assert order == ["b", "a", "c", "d"]


@pytest.mark.parametrize(("round", "turn"), [(0, 0), (1, None), (1, 2)])
def test_nobody_acts_outside_a_turn(round, turn):
    assert acting(combat(round, turn)) is None


@pytest.mark.parametrize(
    ("before", "after", "advanced"),
    [
        (combat(1, 0), combat(1, 1), True),
        (combat(1, 1), combat(2, 0), True),
        (combat(0, None), combat(1, 0), True),
        (combat(1, 0, a=1), combat(2, 0, a=1), True),
        (combat(2, 0), combat(1, 1), False),
        (combat(1, 0), combat(1, 1, a=3, b=2, newcomer=9), False),
    ],
)
def test_only_a_step_forward_ends_a_turn(before, after, advanced):
    assert has_advanced(before, after) == advanced
