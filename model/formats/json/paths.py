"""Dotted paths into JSON values."""

from typing import Any

JsonObject = dict[str, Any]


def select(value: object, path: str) -> list[Any]:
    """What lies at a dotted path, through any lists on the way. A key may itself hold dots."""
    if isinstance(value, list):
        head, _, rest = path.partition(".")
        if head.isdecimal():
            return select(value[int(head) : int(head) + 1], rest)
        items = [item for item in value if not isinstance(item, list)]
        return [found for item in items for found in select(item, path)]
    if not path:
        return [] if value is None else [value]
    if not isinstance(value, dict):
        return []
    if path in value:
        return select(value[path], "")
    head, _, rest = path.partition(".")
    return select(value[head], rest) if head in value else []
