"""The referee's working parts, put together for as long as one link to Foundry lasts."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from mechbridge.cards import Cards
from mechbridge.referee.actions.advancing import Advancer
from mechbridge.referee.actions.amending import Amender
from mechbridge.referee.actions.numbering import Numbers
from mechbridge.referee.actions.ruling import Rulings
from mechbridge.referee.actions.starting import Starter
from mechbridge.referee.chat.posting import Poster
from mechbridge.referee.chat.speaking import Chat
from mechbridge.referee.choices import Choices
from mechbridge.referee.commands.ruling_words import RulingWords
from mechbridge.referee.commands.understanding import Commands
from mechbridge.referee.delivery.announcing import Announcer
from mechbridge.referee.delivery.delivering import Deliverer
from mechbridge.referee.jobs import Jobs
from mechbridge.referee.journal.journal import Journal
from mechbridge.referee.long_work import LongWork
from mechbridge.referee.people import People
from mechbridge.referee.ports import Link
from mechbridge.referee.resolving import Resolver
from mechbridge.referee.waiting import Waiting
from mechbridge.rules import Ruleset
from mechbridge.settings import Settings


class Services:
    def __init__(
        self,
        link: Link,
        journal: Journal,
        rulesets: Mapping[str, Ruleset[Any]],
        settings: Settings,
        cards: Cards,
        say: Callable[[str], None],
    ) -> None:
        self.link, self.world, self.journal = link, link.world, journal
        self.jobs = Jobs()
        self.people = people = People(link)
        self.resolver = resolver = Resolver(link.world, journal, rulesets, settings)
        self.waiting = waiting = Waiting(journal.waiting())
        self.choices = choices = Choices(journal, people, resolver)
        self.chat = chat = Chat(link, people, cards, say)
        self.long_work = LongWork(self.jobs, chat)
        self.poster = poster = Poster(link, chat, choices, rulesets)
        announcer = Announcer(chat, waiting, choices)
        self.deliverer = deliverer = Deliverer(
            link, journal, poster, announcer, self._dice_wait, self._dice_landed
        )
        amender = Amender(journal, resolver, waiting, chat, deliverer)
        self.advancer = advancer = Advancer(
            journal, resolver, waiting, choices, chat, poster, deliverer, amender
        )
        self.starter = Starter(journal, resolver, waiting, chat, deliverer, advancer)
        self.numbers = numbers = Numbers(journal, waiting, choices, people)
        self.commands = Commands(resolver, people, RulingWords(resolver, people, numbers, choices))
        self.rulings = Rulings(
            numbers, journal, resolver, waiting, choices, chat, deliverer, advancer, amender
        )

    def _dice_wait(self) -> float:
        return self.resolver.settings.own.dice_wait if self.world.module_active("dice-so-nice") else 0

    def _dice_landed(self, number: int) -> None:
        self.jobs.add(partial(self.land_dice, number))

    async def land_dice(self, number: int | None = None) -> None:
        """Write what waits for the 3D dice of that action, or of all. What they put off is next."""
        for each in [number] if number else list(self.deliverer.rolling):
            await self.deliverer.land(each)
        self.jobs.take_up(self.waiting.dice_landed())
