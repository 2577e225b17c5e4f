"""A model saved to a file, printed, or shown in a notebook."""

from ..content.elements import Content, Heading, Paragraph
from ..content.plain import plain_text
from ..explanations.pages.summary import parameter_content, settings_content
from ..files.disk import PathLike, format_of, write_bytes
from ..files.saved.model import check_rows_allowed, model_json
from ..fitting.model import Model
from ..fitting.privacy import small_class_notices
from ..language import _
from ..notices import warn
from .display import notebook_html


def save_model(model: Model, path: PathLike, with_rows: bool = False) -> None:
    """Writes the `.json` file that `load_model` and `genclf predict` read. Kernels need `with_rows`."""
    format_of(path, (".json",))
    check_rows_allowed(path, model.spec, with_rows)
    given_away = small_class_notices(model)
    write_bytes(path, model_json(model, [*model.notices, *given_away], {}, with_rows))
    warn(given_away)


def model_text(model: Model) -> str:
    return plain_text(_content(model)).rstrip("\n")


def model_html(model: Model) -> str:
    return notebook_html(_content(model))


def _content(model: Model) -> Content:
    content = [*settings_content(model), *parameter_content(model)]
    if model.notices:
        content.append(Heading(_("Notices")))
        content += [Paragraph(notice.message) for notice in model.notices]
    return content
