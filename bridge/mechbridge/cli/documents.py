"""What it takes to make a document that the world's system accepts."""

import secrets
from collections import Counter
from collections.abc import Iterable

from mechbridge.foundry import Document


def new_id() -> str:
    return secrets.token_hex(8)


def commonest_types(documents: Iterable[Document]) -> list[str]:
    counts = Counter(document["type"] for document in documents if document.get("type"))
    return [type for type, _ in counts.most_common()]
