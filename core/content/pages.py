"""A page of results: content, with charts and with changes of settings that the reader may want to make."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..notices import Remedy
from .charts import Chart
from .elements import Content, Element, Heading, Paragraph, Picture

Part = Element | Chart | Remedy
Results = Sequence[Part]


def section(title: str, shown: Part | None, how_to_read: str) -> list[Part]:
    """A table or a chart under its heading, with a sentence on how to read it. A chart has its own heading."""
    if shown is None:
        return []
    return [*([] if isinstance(shown, Chart) else [Heading(title)]), shown, Paragraph(how_to_read)]


def as_content(results: Results, picture: Callable[[Chart], Picture] | None = None) -> Content:
    """For a document. Without `picture`, each chart is left out, with the sentence that follows it."""
    content: Content = []
    for before, part in zip([None, *results], results, strict=False):
        if isinstance(part, Chart):
            content += [picture(part)] if picture else []
        elif not isinstance(part, Remedy) and (
            picture or not (isinstance(before, Chart) and isinstance(part, Paragraph))
        ):
            content.append(part)
    return content
