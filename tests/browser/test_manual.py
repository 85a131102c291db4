"""What a newcomer is told to try: the manual's macros, and the tips beside the map."""

import re

import pytest
from playwright.async_api import expect

from tests.docs.manual import blocks


@pytest.mark.parametrize("page", ["playing.md", "socket-contract.md"])
async def test_a_macro_in_the_manual_attacks(player, page):
    [macro] = blocks(page, "js")
    await player.open_fight("Salvage Union")
    await player.aim("Tin Lizzy", "Warlord")
    # Foundry hands a script macro the selected token.
    await player.page.evaluate(f"() => {{ const [token] = canvas.tokens.controlled; {macro} }}")
    await expect(player.log).to_contain_text("Tin Lizzy attacks Warlord with Red Laser")


@pytest.mark.parametrize("game", ["Mecha!", "Salvage Union"])
async def test_each_tip_works_in_its_turn(gm, game):
    await gm.open_fight(game)
    tips = await gm.page.locator("#tips li:has(a)").all()
    assert tips
    for tip in tips:
        if unit := re.search(r"(?:[Ss]elect|With) ((?:[A-Z]\w+ ?)+)", await tip.inner_text()):
            await gm.token(unit[1].strip()).click()
        for command in await tip.locator("a").all():
            cards = gm.log.locator(".mechbridge-card")
            before = await cards.count()
            await command.click()
            await gm.page.keyboard.press("Enter")
            await expect(cards.nth(before)).to_be_attached()
            await gm.macro(action="ping")
    await expect(gm.log).not_to_contain_text(re.compile("Not done|The GM is deciding"))
