"""Translation, for the core and the window alike."""

import gettext
import io
from functools import cache

from .libraries import babel_mofile, babel_pofile
from .resources import RESOURCES

LANGUAGES = {"en": "English", "zh": "简体中文"}
CJK_FAMILIES = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimHei",
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
    "Arial Unicode MS",
)

_language = "en"


def set_language(locale: str) -> None:
    """Speak the language of a locale such as `zh_CN.UTF-8`, or English if it is not one of ours."""
    global _language
    _language = locale[:2] if locale[:2] in LANGUAGES else "en"


def language() -> str:
    return _language


def _(text: str) -> str:
    """The text in the current language."""
    return _catalogue(_language).gettext(text) if text else text


def N_(text: str) -> str:
    """Marks a text that is translated later, when it is shown."""
    return text


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    # Compiled in memory, so that no binary catalogue can fall behind its source.
    compiled = io.BytesIO()
    with (RESOURCES / "translations" / f"{code}.po").open("rb") as source:
        babel_mofile.write_mo(compiled, babel_pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
