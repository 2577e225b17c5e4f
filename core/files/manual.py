"""The manual's pages as HTML that Qt's rich text can show."""

import re
from pathlib import Path

from ..language import language
from ..libraries import markdown_it
from ..resources import RESOURCES

# An installed program has a copy among its resources, and a checkout has the originals.
MANUAL = RESOURCES / "manual" if (RESOURCES / "manual").is_dir() else RESOURCES.parent
_HEADING = r"<h([1-4])>(.*?)</h\1>"


def page_path(name: str) -> Path:
    """A page such as "docs/homework.md": in the current language if it has been translated, or else in English."""
    translated = MANUAL / "docs" / language() / Path(name).name
    return translated if translated.is_file() else MANUAL / name


def headings(path: Path) -> list[str]:
    return [text for _level, text in re.findall(_HEADING, _rendered(path))]


def english_page(path: Path) -> Path:
    """The page that this one translates, or else itself. The two have the same headings in the same order."""
    if path.parent != MANUAL / "docs" / "zh":
        return path
    return MANUAL / path.name if path.name == "README.md" else MANUAL / "docs" / path.name


def page_html(path: Path) -> str:
    """A translated heading also has the English one's anchor, so that one link serves both languages."""
    in_english = dict(zip(headings(path), headings(english_page(path)), strict=False))

    def anchored(heading: re.Match[str]) -> str:
        level, text = heading.groups()
        names = {_anchor(text), _anchor(in_english.get(text, text))}
        anchors = "".join(f'<a name="{name}"></a>' for name in sorted(names))
        return f"<h{level}>{anchors}{text}</h{level}>"

    def absolute(image: re.Match[str]) -> str:
        return f'<img src="{(path.parent / image[1]).as_uri()}"'

    html = re.sub(_HEADING, anchored, _rendered(path))
    html = re.sub(r'<img src="([^"]*)"', absolute, html)
    table = '<table border="1" cellspacing="0" cellpadding="5" style="border-collapse:collapse; border-color:#999">'
    return html.replace("<table>", table).replace("<pre>", '<pre style="white-space:pre-wrap">')


def _rendered(path: Path) -> str:
    markdown = markdown_it.MarkdownIt("commonmark", {"html": False}).enable("table")
    return str(markdown.render(path.read_text("utf-8")))


def _anchor(heading: str) -> str:
    return re.sub(r"<.*?>|[^\w -]", "", heading).lower().replace(" ", "-")
