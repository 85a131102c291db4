"""`mechbridge import`: sheets from a TOML file, for any ruleset that keeps its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import tomlkit

from mechbridge.cli.configuration import Configuration
from mechbridge.cli.importing.planning import plan_import
from mechbridge.cli.importing.reading import Entry, read_units
from mechbridge.cli.importing.writing import carry_out
from mechbridge.cli.options import configured, connection_options
from mechbridge.cli.running import unless_stopped
from mechbridge.cli.terminal import say, warn
from mechbridge.foundry import Login, connect
from mechbridge.rules import listed


@click.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@connection_options
@click.option(
    "--actor-type", metavar="TYPE", help="The type of new actors. Without it, one that the world uses."
)
@click.option("--check", is_flag=True, help="Only read the file and print its sheets. Does not connect.")
def import_(file: Path, actor_type: str | None, check: bool, **options: Any) -> None:
    """Create or update units from a TOML file.

    FILE has a table for each unit, headed [<ruleset>."<actor's name>"], with the keys of its sheet. An actor
    that does not exist is created. Damage and spent points stay as they are, unless the file gives them.

    It is all or nothing: one mistake, and the world is not changed.
    """
    given = configured(**options)
    for fault in given.faults:
        warn(fault)
    entries = read_units(file.expanduser(), given.rulesets)
    if check:
        for entry in entries:
            _show(entry)
        say(f"No mistakes in {len(entries)} {'unit' if len(entries) == 1 else 'units'}.", "green")
    else:
        unless_stopped(_import(entries, given.login(), given, actor_type))


def _show(entry: Entry) -> None:
    sheet = tomlkit.dumps({entry.ruleset.id: {entry.name: entry.sheet}}, sort_keys=True)
    for line in sheet.split("\n"):
        say(line)


async def _import(
    entries: Sequence[Entry], login: Login, given: Configuration, actor_type: str | None
) -> None:
    async with await connect(login, say) as link:
        plan = plan_import(entries, link.world, given.rulesets, actor_type)
        plan = await carry_out(plan, link, login, given.settings)
    types = {actor["_id"]: actor["type"] for actor in plan.new_actors}
    for step in plan.steps:
        if step.actor_id in types:
            say(f"Created {step.entry.name}, as an actor of type {types[step.actor_id]}.", "green")
        else:
            kept = f" Kept from play: {listed(step.kept)}." if step.kept else ""
            say(f"{'Unchanged:' if step.sheet == step.before else 'Updated'} {step.entry.name}.{kept}")
        if step.lost:
            warn(f"{step.entry.name} no longer has {listed(step.lost)}, since the file leaves that part out.")
