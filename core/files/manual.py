"""The manual: its pages as HTML that Qt's rich text can show, and its topics for the search."""

import re
from dataclasses import dataclass
from functools import cache
from html import unescape
from pathlib import Path

from ..language import LANGUAGES, language
from ..libraries import markdown_it
from ..resources import RESOURCES

# An installed program has a copy among its resources, and a checkout has the originals.
MANUAL = RESOURCES / "manual" if (RESOURCES / "manual").is_dir() else RESOURCES.parent
_HEADING = r"<h([1-4])>(.*?)</h\1>"


def page_path(name: str, code: str | None = None) -> Path:
    """A page such as "docs/homework.md": in this language or the current one, if it has been translated."""
    translated = MANUAL / "docs" / (code or language()) / Path(name).name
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


@dataclass(frozen=True)
class Topic:
    """A page, or a heading of one."""

    address: str  # as docs/window.md#layers
    title: str
    page_title: str  # of the page that a heading is on
    titles: tuple[str, ...]  # in each language
    terms: tuple[str, ...]  # the glossary's Chinese for the terms in its title, since some pages are in English alone


def topics() -> list[Topic]:
    pages = ["README.md", *sorted(f"docs/{path.name}" for path in (MANUAL / "docs").glob("*.md"))]
    found = [topic for name in pages for topic in _topics_of(name, language())]
    return [*found, _topics_of("CHANGELOG.md", language())[0]]  # its headings repeat for each release


@cache
def _topics_of(name: str, code: str) -> list[Topic]:
    english = headings(MANUAL / name)
    titles = {each: [_plain(text) for text in headings(page_path(name, each))] for each in LANGUAGES}
    found = []
    for at, title in enumerate(titles[code]):
        in_each_language = tuple(titles[each][at] for each in LANGUAGES)
        terms = tuple(
            chinese for term, chinese in _glossary() if re.search(rf"(?i)\b{re.escape(term)}s?\b", english[at])
        )
        if at == 0:
            found.append(Topic(name, title, "", in_each_language, terms))
        else:
            found.append(Topic(f"{name}#{_anchor(english[at])}", title, titles[code][0], in_each_language, terms))
    return found


@cache
def _glossary() -> list[tuple[str, str]]:
    """Each term, in English and in Chinese."""
    rows = re.findall(r"<tr>\s*<td>(.*?)</td>\s*<td>(.*?)</td>", _rendered(MANUAL / "docs" / "glossary.md"))
    return [(_plain(english).partition(",")[0], _plain(chinese)) for english, chinese in rows]


def _plain(html: str) -> str:
    return unescape(re.sub(r"<.*?>", "", html))


@cache
def _rendered(path: Path) -> str:
    markdown = markdown_it.MarkdownIt("commonmark", {"html": False}).enable("table")
    return str(markdown.render(path.read_text("utf-8")))


def _anchor(heading: str) -> str:
    return re.sub(r"<.*?>|[^\w -]", "", heading).lower().replace(" ", "-")
