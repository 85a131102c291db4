"""Both games, by mouse alone, with a GM and a player side by side."""

from playwright.async_api import expect

from tests.browser.seats import preview, step
from tests.support.people import Person, named


async def ask_always(settings):
    await settings.get_by_label("Ask the GM first").select_option("always")


async def test_salvage_union_attack_amend_choose_and_undo(gm, player, demo):
    async with Person(demo.server, "Gamemaster") as other_tab:
        await other_tab.edit("Rustbucket", {"system": {"sp": {"value": 12}}})
    for seat in (gm, player):
        await seat.open_fight("Salvage Union")
    await player.attack("Tin Lizzy", "Red Laser", "Rustbucket")
    await expect(player.log).to_contain_text("Tin Lizzy attacks Rustbucket with Red Laser")
    await expect(player.button("Undo")).to_have_count(0)
    await expect(player.health("Rustbucket")).to_have_count(0)

    editor = await gm.open_editor()
    await preview(editor, "attack", 20)
    await gm.submit(editor, "Apply")
    await expect(gm.health("Rustbucket")).to_have_text("6/12")

    await player.button("Another bonus").click()
    await expect(gm.health("Rustbucket")).to_have_text("9/12")
    await expect(player.log).to_contain_text("takes 3 SP")

    editor = await gm.open_editor()
    await step(editor, "damage").get_by_role("button", name="½").click()
    await editor.get_by_label("Target", exact=True).select_option(label="Gun Truck")
    await gm.submit(editor, "Apply")
    await expect(gm.health("Rustbucket")).to_have_text("12/12")
    await expect(gm.health("Gun Truck")).to_have_text("3/4")

    await gm.button("Undo").click()
    await expect(gm.health("Gun Truck")).to_have_text("4/4")
    await expect(player.log).to_contain_text("Undone")


async def test_salvage_union_prompt_roll_pick_and_force(gm, player, demo):
    for seat in (gm, player):
        await seat.open_fight("Salvage Union")
    await gm.change_settings(ask_always)
    await gm.attack("Warlord", "30mm Autocannon", "Tin Lizzy")
    editor = await gm.open_editor()
    for key, value in (("attack", 15), ("damage", 9), ("critical", 3)):
        await preview(editor, key, value)
    await editor.get_by_role("button", name="Close").click()

    await player.button("Roll the die").click()
    await expect(player.button("Roll the die")).to_have_count(0)
    await expect(player.log).not_to_contain_text("System Destruction")
    await expect(player.health("Tin Lizzy")).to_have_text("9/9")

    await gm.button("Red Laser").click()
    await expect(player.log).to_contain_text("System Destruction")
    lizzy = named(demo.server.world["actors"], "Tin Lizzy")
    assert lizzy["system"]["sp"]["value"] == 0
    assert named(lizzy["items"], "Red Laser")["system"]["status"] == 2

    menu = await player.open_menu("Tin Lizzy", "Warlord")
    await expect(menu.get_by_role("radio", name="Red Laser")).to_be_disabled()
    await expect(menu.locator("label", has_text="Red Laser").first.locator("em")).to_contain_text("Tin Lizzy")

    menu = await gm.open_menu("Tin Lizzy", "Warlord")
    await menu.get_by_role("radio", name="Red Laser").check()
    await menu.get_by_role("button", name="Go:").click()
    await gm.submit(gm.dialog("Overrule this?"), "Do it anyway")
    await expect(player.log).to_contain_text("Tin Lizzy attacks Warlord")


async def test_mecha_attack_prompt_pick_amend_and_undo(gm, player, demo):
    async def house_rules(settings):
        await ask_always(settings)
        await settings.get_by_label("Knockback and knockdown").uncheck()

    await gm.change_settings(house_rules)
    for seat in (gm, player):
        await seat.open_fight("Mecha!")
    menu = await player.open_menu("Blue Knight", "Red Ogre")
    await expect(menu.get_by_label("Arc").first).to_contain_text("Front")
    await player.submit(menu, "Go: Beam Cannon")
    await expect(player.notices).to_contain_text("Action 1 is waiting")

    editor = await gm.open_editor()
    for key, value in (("attack", 0), ("location", 10), ("effect", 5), ("crit.1", -30)):
        await preview(editor, key, value)
    await step(editor, "system.1").get_by_role("combobox").select_option("radar")
    await expect(gm.health("Red Ogre")).to_have_text("10/10")
    await gm.submit(editor, "Apply")
    await expect(gm.health("Red Ogre")).to_have_text("9/10")
    sheet = named(demo.server.world["actors"], "Red Ogre")["flags"]["mechbridge"]["mecha"]
    assert sheet["systems"]["radar"]["failed"] == 1

    editor = await gm.open_editor()
    await preview(editor, "effect", 15)
    await editor.get_by_role("button", name="Close").click()
    await gm.button("Approve").click()
    await expect(gm.health("Red Ogre")).to_have_text("7/10")

    await gm.button("Undo").click()
    await expect(gm.health("Red Ogre")).to_have_text("10/10")
