"""Who may write what. Reading needs no permission, as in Foundry."""

from mechbridge.practice.merging import Document
from mechbridge.practice.schema import RefusalError
from mechbridge.practice.shelves import Shelf, actor_of, find

ASSISTANT = 3
OWNER = 3
GM_FIELDS = ("author", "ownership", "permissions", "role")


def authorise(
    world: Document, user: Document, action: str, shelf: Shelf, before: Document, after: Document
) -> None:
    if user["role"] >= ASSISTANT:
        return
    same_rights = all(before.get(field) == after.get(field) for field in GM_FIELDS)
    if same_rights and _open_to_players(action, shelf) and _owns(world, user, shelf, before):
        return
    where = f" in parent {shelf.parent.kind} [{shelf.holder['_id']}]" if shelf.parent else ""
    raise RefusalError(
        f"User {user['name']} lacks permission to {action} {shelf.kind} [{before['_id']}]{where}"
    )


def _open_to_players(action: str, shelf: Shelf) -> bool:
    on_a_sheet = shelf.parent is not None and shelf.kind in ("ActiveEffect", "Item")
    return action == "update" or on_a_sheet or shelf.kind == "ChatMessage"


def _owns(world: Document, user: Document, shelf: Shelf, document: Document) -> bool:
    match shelf.kind:
        case "ChatMessage":
            return bool(document.get("author") == user["_id"])
        case "User":
            return bool(document["_id"] == user["_id"])
        case "Token":
            return _is_owner(user, actor_of(document, world))
        case "Combatant":
            return _is_owner(user, find(world["actors"], document.get("actorId")))
    if shelf.parent:
        return _owns(world, user, shelf.parent, shelf.holder)
    return _is_owner(user, document)


def _is_owner(user: Document, document: Document | None) -> bool:
    ownership = (document or {}).get("ownership") or {}
    return bool(ownership.get(user["_id"], ownership.get("default")) == OWNER)
