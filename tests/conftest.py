import random

import pytest


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    """A bridge that runs inside the tests throws the same dice each time."""
    seeds = random.Random(1)
    monkeypatch.setattr("mechbridge.referee.actions.acting.new_seed", lambda: seeds.randbytes(16).hex())
