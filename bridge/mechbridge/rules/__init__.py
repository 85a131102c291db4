"""The ruleset API. The names below, `rules.geometry` and `rules.testing` are public; the rest is not."""

from .board import Board, Earlier
from .changes import Harm
from .dice import Dice, Table
from .documents import Document, dig, whole_number
from .errors import Refusal, RulesetError, excerpt, validated
from .events import Advice, CombatEnded, Event, MessagePosted, Proposal, SheetEdited, TurnEnded, TurnStarted
from .fight import Fight, Request
from .menu import Entry, Input
from .names import find, fold, listed, matches
from .pins import Amount, Choice, Option, Reserve, Roll
from .report import Line, Report, Tone
from .ruleset import Action, Ruleset, Strict
from .sample import Sample, Tip
from .secrecy import Audience, secret
from .steps import Steps, Taken
from .tactics import Tactics, Vitals
from .units import DEAD, PRONE, Item, Status, Unit

__all__ = [
    "DEAD",
    "PRONE",
    "Action",
    "Advice",
    "Amount",
    "Audience",
    "Board",
    "Choice",
    "CombatEnded",
    "Dice",
    "Document",
    "Earlier",
    "Entry",
    "Event",
    "Fight",
    "Harm",
    "Input",
    "Item",
    "Line",
    "MessagePosted",
    "Option",
    "Proposal",
    "Refusal",
    "Report",
    "Request",
    "Reserve",
    "Roll",
    "Ruleset",
    "RulesetError",
    "Sample",
    "SheetEdited",
    "Status",
    "Steps",
    "Strict",
    "Table",
    "Tactics",
    "Taken",
    "Tip",
    "Tone",
    "TurnEnded",
    "TurnStarted",
    "Unit",
    "Vitals",
    "dig",
    "excerpt",
    "find",
    "fold",
    "listed",
    "matches",
    "secret",
    "validated",
    "whole_number",
]
