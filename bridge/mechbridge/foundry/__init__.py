"""The wire to Foundry VTT: login, socket, a mirror of the world and document writes. It knows no game."""

from mechbridge.foundry.address import Address, Login
from mechbridge.foundry.duty import claim_duty
from mechbridge.foundry.errors import (
    Disconnected,
    Fatal,
    FoundryError,
    Unavailable,
    WriteRefused,
    WrongPassword,
)
from mechbridge.foundry.events import (
    ActorChanged,
    CombatChanged,
    Event,
    MessagePosted,
    ModuleMessage,
    PresenceChanged,
    UserChanged,
)
from mechbridge.foundry.joining import JoinData, connect, join_data, server_status
from mechbridge.foundry.link import Link
from mechbridge.foundry.merging import Document, replacing
from mechbridge.foundry.reconnecting import stay_connected
from mechbridge.foundry.session import Status
from mechbridge.foundry.watchdog import Timings
from mechbridge.foundry.world import Activity, World
from mechbridge.foundry.writes import Write

__all__ = [
    "Activity",
    "ActorChanged",
    "Address",
    "CombatChanged",
    "Disconnected",
    "Document",
    "Event",
    "Fatal",
    "FoundryError",
    "JoinData",
    "Link",
    "Login",
    "MessagePosted",
    "ModuleMessage",
    "PresenceChanged",
    "Status",
    "Timings",
    "Unavailable",
    "UserChanged",
    "World",
    "Write",
    "WriteRefused",
    "WrongPassword",
    "claim_duty",
    "connect",
    "join_data",
    "replacing",
    "server_status",
    "stay_connected",
]
