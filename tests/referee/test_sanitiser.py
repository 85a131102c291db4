"""Cards use only what Foundry's allow-list keeps."""

import nh3

from tests.support.games import duel, mecha
from tests.support.table import HIT

TAGS = {
    "div",
    "span",
    "p",
    "details",
    "summary",
    "code",
    "small",
    "strong",
    "em",
    "b",
    "i",
    "s",
    "button",
    "table",
    "tbody",
    "tr",
    "td",
    "th",
}
ATTRIBUTES = {"*": {"class", "title", "style", "role"}, "button": {"type"}, "td": {"colspan"}}


def sanitised(content, tags=TAGS):
    return nh3.clean(content, tags=tags, attributes=ATTRIBUTES, generic_attribute_prefixes={"data-", "aria-"})


async def test_every_kind_of_card_survives(table):
    await table.open(
        [*duel(2), mecha("Blue"), mecha("Red", hits=9, hot_powerplant=True)], settings={"confirm": "grave"}
    )
    await table.attack(pins=HIT | {"critical": 3})
    await table.attack("Blue", "Red", "cannon", {"attack": 11, "location": 10, "powerplant": -9})
    contents = [each["content"] for each in table.messages]
    for command in ("!approve 1", "!approve 2", "!undo 1", "!help", "!set", "!status Red", "!status Lizzy"):
        await table.type(table.gm, command)
        contents += [each["content"] for each in table.messages]

    def keep_everything(content):
        return nh3.clean(
            content,
            tags=TAGS | nh3.ALLOWED_TAGS | {"svg", "link"},
            attributes={"*": set()},
            generic_attribute_prefixes={""},
        )

    assert all(sanitised(content) == keep_everything(content) for content in set(contents))
    assert sanitised('<b onclick="go()">x</b>') != keep_everything('<b onclick="go()">x</b>')
