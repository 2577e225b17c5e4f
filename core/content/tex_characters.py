"""How LaTeX sets each character: as it is, as a command, or as mathematics."""

import re
import unicodedata

# What stays as it is, by what it needs. Patterns are kept as strings, since wide ranges are slow to compile.
_ANY_ENGINE = "(?![ĦħĸĿŀŉŦŧſ])[ -~¡-ſǍ-ǔȘ-ț–—‘’“”†‡•…‰€™℃№]"
CYRILLIC = "[Ё-ЌЎ-яё-ќў-џҐ-ғҖ-қҢңҮ-ҳҺһӘәӨө]"
XETEX_LATIN = "[ĦħĿŀſƠơƯưẠ-ỹḌḍḤḥḶḷṂṃṄ-ṇṚṛṢṣṬṭ]"  # Vietnamese and transliterations
CHINESE = "[\u3001-\u3003\u3005-\u3017\u3041-\u3093\u30a1-\u30f6\u30fc\u3400-\u9fff\uff01-\uff5e￥]"  # with kana
_KEPT = "|".join([_ANY_ENGINE, CYRILLIC, XETEX_LATIN, CHINESE])


def _commands(characters: str, names: str) -> dict[str, str]:
    return {character: f"\\{name}" for character, name in zip(characters, names.split(), strict=True)}


_GREEK = (
    _commands("αβγδεζηθικλμ", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu")
    | _commands("νξπρςστυφχψω", "nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega")
    | _commands("ΓΔΘΛΞΠΣΥΦΨΩϵϑϕϖϱ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
                "epsilon vartheta phi varpi varrho")
    | {greek: rf"\text{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)}
    | {"ο": "o"}
)  # fmt: skip

# What is set as mathematics, with commands that LaTeX and MathJax both have.
MATH = (
    _GREEK
    | _commands("≤⩽≦≥⩾≧≠≈≡∼≃≅∝≪≫", "le le le ge ge ge ne approx equiv sim simeq cong propto ll gg")
    | _commands("·⋅×÷±∓∗∘⊕⊗√∞∂∇", "cdot cdot times div pm mp ast circ oplus otimes surd infty partial nabla")
    | _commands("∆∑∏∫∈∉∋⊂⊃⊆⊇∩∪∅", "Delta sum prod int in notin ni subset supset subseteq supseteq cap cup emptyset")
    | _commands("∀∃¬∧∨⊥∥‖∣∠⟨⟩ℓℏ", "forall exists neg wedge vee perp parallel Vert mid angle langle rangle ell hbar")
    | _commands("→←↑↓↔⇒⇐⇔", "rightarrow leftarrow uparrow downarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow")
    | _commands("⋯⋮⋱△▽◇○★♠♣", "cdots vdots ddots bigtriangleup bigtriangledown diamond bigcirc star spadesuit clubsuit")
    | {"−": "-", "ŷ": r"\hat{y}", "½": r"\tfrac{1}{2}", "′": r"{}^{\prime}", "″": r"{}^{\prime\prime}"}
    | {raised: f"{{}}^{{{plain}}}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿᵀ", "0123456789+-=()nT", strict=True)}
    | {low: f"{{}}_{{{plain}}}" for low, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₙₓ", "0123456789+-=()ijknx", strict=True)}
)  # fmt: skip

_TEXT = (
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\u00a0": "~"}
    # These are not in every font encoding, so they name one that has them.
    | {
        character: rf"\UseTextSymbol{{T1}}{{{command}}}"
        for character, command in _commands(
            '"„‚«»‹›ðÐþÞđĐŋŊ',
            "textquotedbl quotedblbase quotesinglbase guillemotleft guillemotright guilsinglleft guilsinglright "
            "dh DH th TH dj DJ ng NG",
        ).items()
    }
    | {own: rf"\UseTextAccent{{T1}}{{\k}}{{{plain}}}" for own, plain in zip("ąęįųĄĘĮŲ", "aeiuAEIU", strict=True)}
)
_MATH_ACCENTS = _commands("\u0300\u0301\u0302\u0303\u0304\u0305\u0307\u0308", "grave acute hat tilde bar bar dot ddot")


def text(words: str) -> str:
    """Words for LaTeX's text mode. A character that cannot be set is written as its code, such as [U+0E01]."""
    spelt = "".join(_spelling(letter) or _codes(letter) for letter in _letters(words))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", spelt)  # a pair would become a dash or a quotation mark


def coded_characters(source: str) -> list[str]:
    """The characters that `text` wrote as codes in this LaTeX."""
    return list(dict.fromkeys(chr(int(code, 16)) for code in re.findall(r"\\texttt\{\[U\+(\w+)\]\}", source)))


def _letters(words: str) -> list[str]:
    """Each character, with any accents that Unicode cannot join to it."""
    return re.findall("(?s).[\u0300-\u036f]*", unicodedata.normalize("NFC", words))


def _codes(letter: str) -> str:
    return "".join(_spelling(character) or rf"\texttt{{[U+{ord(character):04X}]}}" for character in letter)


def _spelling(letter: str) -> str | None:
    if letter in _TEXT:
        return _TEXT[letter]
    if letter in MATH:
        return f"${MATH[letter]}$"
    if letter.isspace() or letter < " ":
        return " "
    if re.fullmatch(_KEPT, letter):
        return letter
    accented = _with_accents(letter)
    if accented:
        return f"${accented}$"
    plain = unicodedata.normalize("NFKC", letter).replace("\u2044", "/").replace("\u2010", "-")  # ㎏ is kg, ⅓ is 1/3
    return text(plain) if plain != letter else None


def _with_accents(letter: str) -> str | None:
    """A letter under accents, such as ά or x̄, as mathematics."""
    base, *accents = list(unicodedata.normalize("NFD", letter))
    result = rf"\text{{{base}}}" if base.isascii() and base.isalpha() else _GREEK.get(base)
    if result is None or not set(accents) <= set(_MATH_ACCENTS):
        return None
    for accent in accents:
        result = f"{_MATH_ACCENTS[accent]}{{{result}}}"
    return result
