"""Finds the way round a sheet's JSON Schema, which is all that a command knows of a game's sheet."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel

from mechbridge.foundry import Document


@dataclass(frozen=True)
class Schema:
    """One place in a sheet. References and alternatives are flattened into `node`."""

    node: Document
    definitions: Document

    @classmethod
    def of(cls, model: type[BaseModel]) -> Self:
        root = model.model_json_schema()
        return cls({}, root.get("$defs", {}))._at(root)

    @property
    def fields(self) -> list[str]:
        """The keys that the model names, as opposed to those that its user makes up."""
        return [*self.node.get("properties", ()), *self._at(self.node.get("propertyNames")).choices]

    @property
    def choices(self) -> list[Any]:
        return list(self.node.get("enum", ()))

    @property
    def is_state(self) -> bool:
        """Whether play changes it, as marked by `json_schema_extra={"state": True}`."""
        return bool(self.node.get("state"))

    def child(self, key: str | int) -> Self:
        if isinstance(key, int):
            return self._at(self.node.get("items"))
        patterned = next(iter(self.node.get("patternProperties", {}).values()), None)
        named = self.node.get("properties", {}).get(key)
        return self._at(named or patterned or self.node.get("additionalProperties"))

    def _at(self, node: object) -> Self:
        return type(self)(self._flattened(node), self.definitions)

    def _flattened(self, node: object) -> Document:
        if not isinstance(node, dict):
            return {}
        flat: Document = {}
        referred = self.definitions.get(node.get("$ref", "").rpartition("/")[2])
        for part in (referred, *node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            inner = self._flattened(part)
            flat |= inner | {"properties": flat.get("properties", {}) | inner.get("properties", {})}
        return flat | node
