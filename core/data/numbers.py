"""The grammar of numbers: how they are spelt in names, in a table's cells and at the keyboard.

The patterns mean the same to Python's `re` and to Arrow's RE2, so one cell and a whole column are read alike.
"""

import math
import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

NUMERIC_SHARE = 0.8  # a column with this share of numbers is numeric, and its words are mistakes
SPACES = " \u00a0\u202f\u2009"
GROUP_MARKS = SPACES + "'’"  # between thousands, as is whichever of point and comma is not the decimal mark
TO_ASCII = str.maketrans("０１２３４５６７８９．－＋−％", "0123456789.-+-%")  # full-width forms, and the minus sign
LONGEST_TYPED = 400  # characters in a typed number, and the size of its exponent
INFINITY = "[-+]?(?i:inf|infinity|∞)"

# SAS and Stata write a point for a missing number. The rest are the errors of Excel, Sheets and LibreOffice.
GAP_MARKS = (
    ".",
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOMBRE!", "#¡DIV/0!", "#¡VALOR!", "#¡REF!", "#¡NUM!"),
    *(f"Err:{code}" for code in range(501, 540)),
)
_NO_DATA = (
    *("no data", "nodata", "no_data", "no value", "not available", "not measured", "not recorded", "missing", "null"),
    *("n.a.", "无数据", "暂无数据", "缺失", "缺测", "未测"),
)
# These are gaps only among numbers. Among words, “-” may be the opposite of “+”.
NO_NUMBER = frozenset(
    [dash * length for dash in "-‐‒–—―−－" for length in range(1, 6)]
    + [spell(text) for text in _NO_DATA for spell in (str.lower, str.upper, str.title, str.capitalize)]
)

_CURRENCY = (
    "(?:US|HK|NT|NZ|[ACRS])?[$]|[€£¥￥＄￡₹₩₽₺₪₫฿₱₴₦¢]|USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|HKD|INR|KRW|SEK|NOK|DKK"
)
_COMMON_UNITS = (
    "nm um µm μm mm cm dm m km in ft yd mi mm2 cm2 m2 km2 cm3 m3 mm² cm² m² km² cm³ m³ ㎡ ha "
    "ug µg μg mg g kg Kg KG lb lbs oz ml mL dl dL l L cc ns µs μs ms s sec min h hr hrs yr yrs "
    "° °C °F ℃ ℉ Hz kHz MHz GHz mV kV mA mAh kW kWh kJ cal kcal Pa hPa kPa MPa mmHg psi dB bpm rpm ppm ppb "
    "km/h m/s mph mpg mg/L mg/dL mg/dl g/L mmol/L kB KB MB GB TB px ‰ "
    "元 万元 美元 岁 毫米 厘米 米 千米 公里 平方米 毫克 克 千克 公斤 斤 吨 毫升 升 秒 分钟 小时 天"
)
_LETTER = "A-Za-zÀ-ÖØ-žµ°Α-ωА-я一-鿿"
_ANY_UNIT = f"[{_LETTER}][{_LETTER}0-9²³/^·]*[.]?"


def number_pattern(decimal: str, grouped: bool = True) -> str:
    """A number with that decimal mark, and perhaps with its thousands set apart: 1,234,567, or 12,34,567 in India."""
    group = GROUP_MARKS + ("," if decimal == "." else ".")
    integer_part = "[0-9]+"
    if grouped:
        integer_part = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{2}})*(?:[{group}][0-9]{{3}})+)"
    return f"[-+]?(?:{integer_part}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


NUMBER = f"(?:{number_pattern('.')}|{number_pattern(',')})"
_PLAIN = number_pattern(".", grouped=False)
_AMBIGUOUS = re.compile("[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_SCIENTIFIC = re.compile(r" *[-+]?[0-9]\.[0-9]+[eE][-+]0{1,2}[0-9] *")
_VULGAR = re.compile("[-+]?[¼-¾⅐-⅞]")
_KEYED = str.maketrans("−–。⁄∕", "--.//")
_UNIT_FIRST = f"[-+]?({_CURRENCY})[{SPACES}]*{NUMBER}"
_UNIT_LAST = f"{NUMBER}(?:[{SPACES}]*(%|{_CURRENCY}|{_COMMON_UNITS.replace(' ', '|')})|[{SPACES}]+({_ANY_UNIT}))"


def as_number(name: str) -> float | None:
    """The value of a number as programs write it: with a decimal point, and nothing around it."""
    return float(name) if re.fullmatch(_PLAIN, name) else None


def number_name(value: float) -> str:
    """A number as a name: 2, not 2.0."""
    return repr(float(value) + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0


def without_exponent(name: str) -> str:
    """1 for the 1.000000e+00 of NumPy and MATLAB. A code such as 1E5 stays as it is."""
    return number_name(float(name)) if _SCIENTIFIC.fullmatch(name) else name


def is_ambiguous(text: str) -> bool:
    """Whether its comma could be a decimal mark or a thousands separator, as in 1,234."""
    return _AMBIGUOUS.fullmatch(text.strip().translate(TO_ASCII)) is not None


def value_of(text: str) -> float | None:
    """The value of one text by itself, with either decimal mark. An ambiguous one has none."""
    if is_ambiguous(text):
        return None
    return as_number(text.strip().translate(TO_ASCII).replace(",", "."))


def keyed_parts(text: str) -> list[str]:
    """The numerator and any denominator of what a person typed on any keyboard, in ASCII."""
    plain = text.strip().translate(TO_ASCII)
    # Normalising would turn 1½ into 11/2, and 10² into 102.
    if _VULGAR.fullmatch(plain) or not any(unicodedata.category(character) == "No" for character in plain):
        plain = unicodedata.normalize("NFKC", plain)
    return [part.strip() for part in plain.translate(_KEYED).split("/")]


def fraction_of(text: str) -> Fraction | None:
    """The exact value of a typed number or fraction: 0.1, 1e-3, −3/2. It is never for a file, where 1/3 may be a date.

    None for anything else, for a division by 0, and for a size beyond 1e150 or under 1e-300.
    """
    if len(text) > LONGEST_TYPED:
        return None
    parts = keyed_parts(text)
    if len(parts) > 2 or any(value_of(part) is None for part in parts):
        return None
    for part in parts:
        _, _, exponent = part.lower().partition("e")
        if exponent and abs(int(exponent)) > LONGEST_TYPED:
            return None

    numbers = [Fraction(part.replace(",", ".")) for part in parts]
    value = numbers[0]
    if len(numbers) == 2:
        if numbers[1] == 0:
            return None
        value /= numbers[1]
    if value == 0 or 1e-300 <= abs(value) < 1e150:
        return value
    return None


@lru_cache(maxsize=1024)
def as_fraction(value: float) -> Fraction:
    """The fraction that a finite float was typed as: 1/10 for 0.1, and 1/3 for 0.3333333333333333.

    It is the decimal as written, unless a fraction with far fewer digits gives the same float.
    """
    text = repr(float(value))
    decimal = Fraction(text)
    mantissa, _, _ = text.partition("e")
    digits = len(mantissa.replace(".", "").strip("-0"))
    if digits < 12:
        return decimal
    simple = decimal.limit_denominator(10**6)
    shorter = len(f"{abs(simple.numerator)}{simple.denominator}") <= digits - 5
    return simple if shorter and float(simple) == value else decimal


def typed_name(value: float | Fraction) -> str:
    """A number as a field shows it, so that typing it back changes nothing: 2, 0.25 or 1/3.

    A `Fraction` is shown as one, unless its decimal is shorter.
    """
    decimal = number_name(float(value))
    if isinstance(value, Fraction):
        if Fraction(decimal) == value and len(decimal) < len(str(value)):
            return decimal
        return str(value)
    if math.isfinite(value) and Fraction(decimal) != as_fraction(value):
        return str(as_fraction(value))
    return decimal


def short_name(value: float, digits: int) -> str:
    """For a narrow field: a short fraction that no decimal equals, or else so many significant digits."""
    typed = typed_name(value)
    if "/" in typed and len(typed) <= max(digits, 6):
        return typed
    return f"{value:.{digits}g}"


def unit_of(text: str) -> str | None:
    """The currency sign, % or unit that a number carries: "" for a bare number, and None for what is no number.

    A unit follows a space unless it is a common one, so 4G is a word.
    """
    cell = text.strip().translate(TO_ASCII)
    if re.fullmatch(NUMBER, cell):
        return ""
    found = re.fullmatch(_UNIT_FIRST, cell) or re.fullmatch(_UNIT_LAST, cell)
    if found is None:
        return None
    return next(unit for unit in found.groups() if unit)


def is_common_unit(unit: str) -> bool:
    """Whether it is a currency sign, % or a unit that needs no space before it."""
    return unit_of(f"1{unit}") == unit


def is_number_cell(text: str) -> bool:
    """Whether a cell reads as a number in any accepted spelling, bare or with a currency sign, % or unit."""
    return unit_of(text) is not None


def is_gap_mark(text: str) -> bool:
    """Whether a cell is a lone point, a spreadsheet's error text, a dash or words such as “no data”."""
    return text.strip() in GAP_MARKS or text.strip() in NO_NUMBER
