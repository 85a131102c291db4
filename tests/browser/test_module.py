"""The companion module against a bridge that the test plays itself, so that it can misbehave."""

import pytest
from playwright.async_api import expect

from mechbridge import __version__
from mechbridge.cli.demo import Demo
from mechbridge.rules import Sample
from mechbridge.rules.loading import load_rulesets
from tests.support.people import CHANNEL, Person, named, until

MARKUP = "<img src=x onerror=fail()><b>Bold</b>"
CARD = {"number": 7, "uid": "seven", "revision": 2, "audience": "table"}


class Bridge(Person):
    """Answers pings, and leaves the rest to the test."""

    def __init__(self, server, name="Bridge"):
        super().__init__(server, name)
        self.requests, self.version = [], __version__
        self.socket.on(CHANNEL, self._hear)

    async def _hear(self, request, _sender):
        if request.get("action") == "ping":
            await self.answer(request, "ready", data={"version": self.version})
        elif request["kind"] == "request":
            self.requests.append(request)

    async def answer(self, request, status, **fields):
        await self.send(v=1, kind="reply", id=request["id"], status=status, **fields)

    async def next(self, action):
        return await until(lambda: next((each for each in self.requests if each["action"] == action), None))


@pytest.fixture
async def demo(version):
    demo = Demo(*load_rulesets(), version=version)
    await demo.open(0)
    yield demo
    await demo.server.stop()


@pytest.fixture
async def bridge(demo):
    async with Bridge(demo.server) as bridge:
        yield bridge


def controls(*buttons):
    return f'<div class="mechbridge-controls" style="display:none">{"".join(buttons)}</div>'


async def start(seat, **request):
    await seat.page.evaluate(
        "request => { game.modules.get('mechbridge').api.act(request).then(r => window.reply = r) }", request
    )


async def outcome(seat):
    return await (await seat.page.wait_for_function("() => window.reply")).json_value()


@pytest.mark.parametrize("version", ["12.331", "13.351", "14.369"])
async def test_the_menu_and_the_cards_work_in_each_version(bridge, player, demo):
    await player.open_fight("Mecha!")
    await player.page.get_by_label("Roll mode").select_option("blind")
    await player.aim("Blue Knight", "Red Ogre")
    await player.page.keyboard.press("b")
    entry = {"action": "zap", "label": MARKUP, "group": MARKUP, "weapon": "w", "options": {"a": 1}}
    entry["needs_target"] = True
    entry["inputs"] = [{"name": "blank", "label": "Blank", "kind": "number", "default": None}]
    await bridge.answer(await bridge.next("menu"), "ready", data={"entries": [entry], "sheets": []})
    await expect(player.dialog("Attack or act").locator("strong")).to_have_text(MARKUP)
    await player.token("Rifle Squad").click(button="right")
    await player.dialog("Attack or act").get_by_role("radio").press("Enter")
    zap = await bridge.next("zap")
    ogre = named(named(demo.server.world["scenes"], zap["scene"])["tokens"], "Red Ogre")
    assert (zap["targets"], zap["mode"], zap["options"]) == ([ogre["_id"]], "blind", {"a": 1})
    await bridge.answer(zap, "applied")

    mine = f'data-who="somebodyElse {Sample.PLAYER}"'
    buttons = controls(
        f'<button data-action="rule" {mine} data-key="k" data-value="" data-hold>Mine</button>',
        '<button data-action="roll" data-who="somebodyElse">Theirs</button>',
        '<button data-action="undo" data-who="gm">Undo</button>',
    )
    await bridge.say(f'{buttons}<p class="mechbridge-typed">Type this</p>', flags={"mechbridge": CARD})
    await expect(player.log.get_by_role("button")).to_have_text(["Mine"])
    await expect(player.log.get_by_text("Type this")).to_be_hidden()
    await player.button("Mine").press("Space")
    wanted = {"number": 7, "uid": "seven", "revision": 2, "pins": {"k": None}, "hold": True}
    assert (await bridge.next("rule")).items() >= wanted.items()


async def test_a_double_click_does_not_reach_the_button_that_takes_its_place(bridge, gm):
    card = await bridge.say(controls('<button data-action="approve">Go</button>'), flags={"mechbridge": CARD})
    await gm.button("Go").click()
    await gm.button("Go").click()
    await bridge.answer(await bridge.next("approve"), "applied")
    update = {"_id": card["_id"], "content": controls('<button data-action="undo">Undo</button>')}
    await bridge.write("ChatMessage", "update", {"updates": [update]})
    await expect(gm.button("Undo")).to_be_visible()
    await gm.page.mouse.down(click_count=2)
    await gm.page.mouse.up(click_count=2)
    await start(gm, action="last")
    await bridge.next("last")
    assert list({each["id"]: each["action"] for each in bridge.requests}.values()) == ["approve", "last"]


async def test_a_slow_action_is_retried_under_one_id_and_only_a_gm_is_believed(bridge, gm, demo):
    await start(gm, weapon="Laser")
    request = await bridge.next("attack")
    async with Bridge(demo.server, Sample.PLAYER) as impostor:
        await impostor.answer(request, "applied")
        await impostor.say(
            controls('<button data-action="undo">Free gift</button>'), flags={"mechbridge": CARD}
        )
    await until(lambda: len(bridge.requests) >= 4)
    assert {each["id"] for each in bridge.requests} == {request["id"]}
    await expect(gm.notices).to_be_empty()
    await expect(gm.log.locator("button")).to_be_hidden()

    await bridge.answer(request, "waiting", number=3)
    assert (await outcome(gm))["status"] == "waiting"
    await bridge.answer(request, "refused", reason=MARKUP)
    await expect(gm.notices).to_contain_text(MARKUP)


async def test_silence_is_reported_and_trying_again_cannot_act_twice(bridge, gm, demo):
    await start(gm, weapon="Laser")
    first = await bridge.next("attack")
    await bridge.close()
    await expect(gm.notices).to_contain_text("stopped answering")
    await expect(gm.indicator).to_have_text("Bridge offline")
    assert (await gm.macro(weapon="Lance"))["status"] == "unanswered"
    await expect(gm.notices).to_contain_text("nothing was sent")

    newer = Bridge(demo.server)
    newer.version = "99.0.0"
    async with newer:
        await expect(gm.notices).to_contain_text("the bridge is 99.0.0")
        await expect(gm.indicator).to_have_text("Bridge version differs")
        await start(gm, weapon="Laser")
        assert (await newer.next("attack"))["id"] == first["id"]


async def test_the_buttons_of_a_message_that_was_resolved_are_hidden_for_good(bridge, player):
    resolved = await bridge.say('<button class="deal">Resolved</button><button>Other</button>')
    await bridge.say('<button class="deal">Open</button>')
    await expect(player.log.get_by_role("button")).to_have_count(3)
    for hide in ("[broken", ".deal, .deal-more"):
        flags = {"mechbridge": CARD | {"source": {"message": resolved["_id"], "hide": hide}}}
        await bridge.say("Secret", flags=flags, whisper=[bridge.id])
    await expect(player.log.get_by_role("button")).to_have_text(["Other", "Open"])
    await player.page.reload()
    await expect(player.log.get_by_role("button")).to_have_text(["Other", "Open"])
    await expect(player.log).not_to_contain_text("Secret")
