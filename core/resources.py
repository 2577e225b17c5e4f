"""Where the bundled examples, lessons, translations and icon are."""

from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
