import pytest

from core.content.elements import Equation, Name, Symbol
from core.content.numbers import number
from core.content.plain import plain_text
from core.content.wrapping import formula_breaks, term_breaks


def test_a_line_is_broken_only_before_a_relation_or_a_sign_between_terms():
    terms = [Symbol("z"), "=", "−", 2.0, "·", Symbol("w"), Name("x"), "+", 3.0, "×", "−", 4.0]
    assert [terms[place.at] for place in term_breaks(terms)[1:]] == ["=", "+"]
    latex = r"z=-2\cdot w^{a+b}x+\frac{1-c}{2}\cdot-y"
    assert [latex[place.at :][:3] for place in formula_breaks(latex)[1:]] == ["=-2", "+\\f"]


@pytest.mark.parametrize(("value", "shown"), [(1.125, "1.13"), (-0.18749999999999997, "−0.188"), (1.12499, "1.12")])
def test_a_half_is_rounded_as_by_hand(value, shown):
    assert number(value) == shown


def test_an_equation_in_unknowns_ends_in_a_bare_zero():
    assert plain_text([Equation([4.5, Name("x"), "−", 14.0568, "=", 0.0])]).endswith("= 0\n")
