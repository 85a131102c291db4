import pytest
from playwright.async_api import expect

from tests.support.people import Person, named, until


async def test_the_map_moves_turns_and_hides_tokens_and_a_reset_puts_all_back(gm, player, demo):
    def knight():
        return named(named(demo.server.world["scenes"], "Raid on the depot")["tokens"], "Blue Knight")

    for seat in (gm, player):
        await seat.open_fight("Mecha!")
    began = dict(knight())
    box = await player.token("Blue Knight").locator(".halo").bounding_box()
    await player.token("Blue Knight").hover()
    await player.page.mouse.down()
    await player.page.mouse.move(box["x"] + box["width"] / 2, box["y"] - box["height"] / 2, steps=3)
    await player.page.mouse.up()
    await player.page.get_by_role("button", name="Turn right").click()
    await until(lambda: knight()["rotation"] == began["rotation"] + 60)
    assert (knight()["x"], knight()["y"]) == (began["x"], began["y"] - 100)

    await gm.aim("Red Ogre")
    await gm.page.get_by_role("button", name="Hide").click()
    await expect(player.token("Red Ogre")).to_have_count(0)
    await expect(gm.token("Red Ogre")).to_be_visible()

    await gm.page.get_by_role("button", name="Begin combat").click()
    await expect(player.page.locator("#combat")).to_contain_text("Round 1 · Blue Knight")
    await gm.page.get_by_role("button", name="Next turn").click()
    await expect(gm.page.locator("#combat")).to_contain_text("Round 1 · Red Ogre")
    await expect(player.page.locator("#combat")).not_to_contain_text("Red Ogre")

    await player.say("!attack Beam Cannon at Rifle Squad")
    await expect(player.log).to_contain_text("#1")
    await gm.page.get_by_role("button", name="Reset").click()
    await expect(player.token("Red Ogre")).to_be_visible()
    await expect(player.log).to_be_empty()
    assert knight() == began
    await expect(player.indicator).to_have_text("Bridge online")
    await player.attack("Blue Knight", "Beam Cannon", "Rifle Squad")
    await expect(player.log).to_contain_text("#1")


async def test_the_chat_keeps_typing_as_text_and_only_the_html_that_foundry_allows(player, demo):
    await player.say("<b>Hello</b>")
    await expect(player.log).to_contain_text("<b>Hello</b>")
    async with Person(demo.server, "Gamemaster") as gm:
        await gm.say(
            '<p style="color:red" onclick="x()">Kept<style>p{}</style><svg><g></g></svg>'
            '<a href=" javascript:x()" data-n="1">link</a></p>'
        )
    await expect(player.log).to_contain_text("Kept")
    kept = await player.log.locator(".message-content").last.inner_html()
    assert kept == '<p style="color:red">Kept<a data-n="1">link</a></p>'


@pytest.mark.parametrize("width", [420, 680, 900])
async def test_a_narrow_window_leaves_the_map_in_reach(gm, width):
    await gm.page.set_viewport_size({"width": width, "height": 760})
    await gm.open_fight("Mecha!")
    await gm.attack("Blue Knight", "Beam Cannon", "Rifle Squad")
    await expect(gm.log).to_contain_text("#1")
    assert (await gm.page.locator("#map").bounding_box())["width"] > 380
    assert await gm.page.evaluate("document.documentElement.scrollWidth") == width
