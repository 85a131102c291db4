"""JSON by orjson, and by the standard library for the rare text that orjson turns down.

JavaScript happily sends half an emoji (a lone surrogate), which must cost neither a packet nor the link.
"""

import gc
import json
from typing import Any

import orjson

_LARGE = 1_000_000


def loads(data: bytes | memoryview) -> Any:
    if len(data) < _LARGE or not gc.isenabled():
        return _loads(data)
    # A world is millions of new objects and no garbage, so the collector would only double the time.
    gc.disable()
    try:
        return _loads(data)
    finally:
        gc.enable()


def _loads(data: bytes | memoryview) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return json.loads(str(data, "utf-8", "replace"))


def dumps(value: object) -> bytes:
    """Always valid JSON: as in JavaScript, NaN and the infinities become null."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        finite = json.loads(json.dumps(value), parse_constant=lambda _: None)
        return json.dumps(finite, separators=(",", ":")).encode()


def as_received(value: object) -> Any:
    """A copy of `value` as the other end will read it. Raises ValueError rather than lose a NaN."""
    copy = loads(dumps(value))
    if copy != value:
        json.dumps(value, allow_nan=False)
    return copy
