"""Translation, for the core and the window alike."""

from functools import cache

from .libraries import babel_pofile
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
FULL_WIDTH_STOPS = tuple("。！？；：）")  # each has its own blank half

_language = "en"


def set_language(locale: str) -> None:
    """Speak the language of a locale such as `zh_CN.UTF-8`, or English if it is not one of ours."""
    global _language
    _language = locale[:2] if locale[:2] in LANGUAGES else "en"


def language() -> str:
    return _language


def _(text: str) -> str:
    """The text in the current language."""
    return _catalogue(_language).get(text, text)


def N_(text: str) -> str:
    """Marks a text that is translated later, when it is shown."""
    return text


def join_sentences(*sentences: str) -> str:
    """One after another, with a space between them except after Chinese punctuation. Empty ones are left out."""
    text = ""
    for sentence in filter(None, sentences):
        if text and not text.endswith(FULL_WIDTH_STOPS):
            text += " "
        text += sentence
    return text


def versions(text: str) -> list[str]:
    """A text of any of the languages, followed by what the catalogues have for it in the others."""
    found = [text]
    for code in LANGUAGES:
        found.append(_catalogue(code).get(text, text))
        found += _originals(code).get(text, [])
    return list(dict.fromkeys(found))


@cache
def _catalogue(code: str) -> dict[str, str]:
    """Read from its source, so that no compiled catalogue can fall behind it."""
    if code == "en":
        return {}
    with (RESOURCES / "translations" / f"{code}.po").open("rb") as source:
        messages = babel_pofile.read_po(source)
    return {str(one.id): str(one.string) for one in messages if one.id and one.string and not one.fuzzy}


@cache
def _originals(code: str) -> dict[str, list[str]]:
    """The English texts that each translation stands for."""
    originals: dict[str, list[str]] = {}
    for english, translation in _catalogue(code).items():
        originals.setdefault(translation, []).append(english)
    return originals
