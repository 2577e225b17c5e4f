"""Content as HTML for a notebook."""

from ..content.elements import Content
from ..content.html import Html

# A notebook may be light or dark, so the colours follow its own text.
_HTML = Html(digits=4, most=8, ink="currentColor", muted="inherit", rule="#8888")

# Notebooks stripe every table row, which would also stripe the matrices.
_STYLE = (
    "<style>.genclf table { width: auto; border: none; table-layout: auto; font-size: inherit }"
    " .genclf table tbody tr { background: none !important } .genclf td:empty { padding: 0 }</style>"
)


def notebook_html(content: Content) -> str:
    # The two further classes keep MathJax from reading the $ in a user's names as mathematics.
    return f'<div class="genclf tex2jax_ignore mathjax_ignore">{_STYLE}{_HTML(content)}</div>'
