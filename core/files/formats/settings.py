"""A model's settings, as both saved formats hold them."""

from typing import Any

import msgspec

from ...models.spec import ModelSpec

SavedSettings = dict[str, Any]


def saved_settings(spec: ModelSpec) -> SavedSettings:
    return msgspec.to_builtins(spec)


def restored_settings(saved: SavedSettings) -> ModelSpec:
    return msgspec.convert(saved, ModelSpec)
