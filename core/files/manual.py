"""The manual's pages as HTML that Qt's rich text can show."""

import re
from pathlib import Path

from ..language import language
from ..libraries import markdown_it
from ..resources import RESOURCES

# An installed program has a copy among its resources, and a checkout has the originals.
MANUAL = RESOURCES / "manual" if (RESOURCES / "manual").is_dir() else RESOURCES.parent


def front_page() -> Path:
    return MANUAL / ("docs/README.zh.md" if language() == "zh" else "README.md")


def page_html(path: Path) -> str:
    def anchored(heading: re.Match[str]) -> str:
        level, text = heading.groups()
        return f'<h{level}><a name="{_anchor(text)}"></a>{text}</h{level}>'

    def absolute(image: re.Match[str]) -> str:
        return f'<img src="{(path.parent / image[1]).as_uri()}"'

    markdown = markdown_it.MarkdownIt("commonmark", {"html": False}).enable("table")
    html = markdown.render(path.read_text("utf-8"))
    html = re.sub(r"<h([1-4])>(.*?)</h\1>", anchored, html)
    html = re.sub(r'<img src="([^"]*)"', absolute, html)
    table = '<table border="1" cellspacing="0" cellpadding="5" style="border-collapse:collapse; border-color:#999">'
    return html.replace("<table>", table).replace("<pre>", '<pre style="white-space:pre-wrap">')


def _anchor(heading: str) -> str:
    return re.sub(r"<.*?>|[^\w -]", "", heading).lower().replace(" ", "-")
