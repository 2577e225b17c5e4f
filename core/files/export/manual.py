"""The manual's pages as HTML that Qt's rich text can show."""

import re
from pathlib import Path

from ...language import language
from ...resources import RESOURCES

# An installed program has a copy among its resources, and a checkout has the originals.
MANUAL = RESOURCES / "manual" if (RESOURCES / "manual").is_dir() else RESOURCES.parent


def front_page() -> Path:
    return MANUAL / ("docs/README.zh.md" if language() == "zh" else "README.md")


def page_html(path: Path) -> str:
    from markdown_it import MarkdownIt

    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(path.read_text("utf-8"))
    html = re.sub(r"<h([1-4])>(.*?)</h\1>", lambda m: f'<h{m[1]}><a name="{_anchor(m[2])}"></a>{m[2]}</h{m[1]}>', html)
    html = re.sub(r'<img src="([^"]*)"', lambda m: f'<img src="{(path.parent / m[1]).as_uri()}"', html)
    table = '<table border="1" cellspacing="0" cellpadding="5" style="border-collapse:collapse; border-color:#999">'
    return html.replace("<table>", table).replace("<pre>", '<pre style="white-space:pre-wrap">')


def _anchor(heading: str) -> str:
    return re.sub(r"<.*?>|[^\w -]", "", heading).lower().replace(" ", "-")
