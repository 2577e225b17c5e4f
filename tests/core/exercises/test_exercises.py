import json
import math
import re
import zipfile
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import Refusal
from core.analysis.analysis import analyse
from core.analysis.document import LessonStep, Notes, View
from core.analysis.edits.problem import problem_document, rename_feature
from core.analysis.edits.settings import set_spec
from core.api.exercises import ExerciseSheet, make_exercise, new_exercise
from core.api.problems import make_problem
from core.content.plain import plain_text
from core.exercises.answers import right_answer
from core.exercises.edits import reveal
from core.exercises.generate import KINDS, generate
from core.exercises.marking import with_answer
from core.exercises.questions import with_questions
from core.exercises.solutions import permitted_working
from core.exercises.typed_answers import typed_answer
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from tests.making import drawing

SEVEN = drawing([(1, 1), (2, 3), (3, 2), (2, 2)], [(0, 2), (-1, 0), (1, 4)])


def independent_answer(question, document):
    """From scikit-learn for points, SciPy for given Gaussians, and plain products for tables."""
    x, names = [value for _name, value in question.at], [label.name for label in document.dataset.classes]
    k = names.index(question.of) if question.of else 0
    if document.uses_rows:
        X, y = zip(*(document.dataset.row(i) for i in range(len(document.dataset))), strict=True)
        peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
        if question.kind == "posterior":
            return peer.predict_proba([x])[0, k]
        found = {"mean": peer.means_[k], "covariance": peer.covariance_, "w": -peer.coef_[0], "b": -peer.intercept_[0]}
        return found[question.kind]

    def joints(at):
        return np.array([float(own.prior) * likelihood(own, at) for own in document.problem.classes])

    def z(at):
        return math.log(joints(at)[0] / joints(at)[1])

    if question.kind in ("w", "b"):
        axes = np.eye(len(document.problem.features))
        return z(0 * axes[0]) if question.kind == "b" else [z(axis) - z(0 * axis) for axis in axes]
    posteriors, loss = joints(x) / joints(x).sum(), 1 - np.eye(2)
    if document.spec.loss:
        loss = np.array([[document.spec.loss[true].get(chosen, 0) for chosen in names] for true in names], float)
    return {"posterior": posteriors[k], "risk": (posteriors @ loss)[k], "decision": (posteriors @ loss).argmin()}[
        question.kind
    ]


def likelihood(given_class, x):
    if given_class.probabilities:
        return math.prod(float(table[int(v)]) for table, v in zip(given_class.probabilities, x, strict=True))
    return stats.multivariate_normal.pdf(x, np.array(given_class.mean, float), np.array(given_class.covariance, float))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "error" not in KINDS[kind].asks])
def test_generated_exercises_agree_with_an_independent_calculation(kind):
    sheets = set()
    for seed in range(20):
        document, _view = generate(kind, seed)
        model, sheet = analyse(document).model, new_exercise(kind, seed)
        sheets.add(repr(sheet).replace(str(seed), ""))
        for number, question in enumerate(document.exercise.questions, 1):
            expected = independent_answer(question, document)
            assert np.allclose(right_answer(question, model), expected, atol=1e-9)
            typed = model.classes[expected] if question.kind == "decision" else np.char.mod("%.5f", expected).tolist()
            assert sheet.check(number, typed).right
            if question.kind == "w":
                assert all(Fraction(entry).limit_denominator(12) == pytest.approx(entry) for entry in expected)
    assert len(sheets) > 15
    assert repr(new_exercise(kind, 7)) == repr(new_exercise(kind, 7))


@pytest.fixture(scope="module")
def sheet():
    """Means (2, 2) and (0, 2); scatter [[4, 5], [5, 10]] over 7 points; priors 4/7 and 3/7."""
    return make_exercise(SEVEN.dataset, "mean covariance w b posterior", at="1, 2")


@pytest.mark.parametrize(
    ("number", "answer", "verdict", "words"),
    [
        (1, [2, 2], "right", "Right"),
        (1, ["8/3", "8/3"], "slip", "n − 1"),
        (3, [["4/7", "5/7"], ["5/7", "10/7"]], "right", "Right"),
        (3, [[0.571, 0.714], [0.714, 1.429]], "right", "places"),
        (3, [[0.6, 0.7], [0.7, 1.4]], "coarse", "more decimal places"),
        (3, [["4/5", 1], [1, 2]], "slip", "n − 1"),
        (3, [["4/7", "5/7"], ["5/7", "11/7"]], "wrong", "marked entries"),
        (4, ["28/3", "−14/3"], "right", "Right"),
        (4, ["-28/3", "14/3"], "slip", "opposite sign"),
        (5, "ln(4/3)", "right", "Right"),
        (5, "0", "slip", "leaves out the prior"),
        (6, "4/7", "right", "Right"),
        (6, "57.1%", "right", "places"),
        (6, "1/2", "slip", "leaves out the prior"),
        (6, "3/7", "slip", "opposite sign"),
        (6, "four", "unread", "cannot be read"),
    ],
)
def test_an_answer_is_marked_and_a_usual_slip_is_named(sheet, number, answer, verdict, words):
    mark = sheet.check(number, answer)
    assert (mark.verdict, words in mark.message) == (verdict, True), mark


@pytest.mark.parametrize("kind", ["threshold", "boundary"])
def test_a_student_with_the_books_formulas_and_the_sheets_table_is_marked_right(kind):
    table = np.arange(0, 3.5, 0.1)

    def phi(u):
        above = np.interp(round(abs(u), 2), table, stats.norm.cdf(table).round(4))
        return above if u > 0 else 1 - above

    for seed in range(10):
        first, second = generate(kind, seed)[0].problem.classes
        means = np.array([first.mean, second.mean], float)
        w = np.linalg.solve(np.array(first.covariance, float), means[0] - means[1])
        odds = math.log(first.prior / second.prior)
        delta = math.sqrt(w @ (means[0] - means[1]))
        left = " + ".join(f"{weight:#.3g} x{j}" for j, weight in enumerate(w, 1))
        error = first.prior * phi(-delta / 2 - odds / delta) + second.prior * phi(-delta / 2 + odds / delta)
        sheet = new_exercise(kind, seed)
        assert delta == pytest.approx(round(delta))
        assert sheet.check(1, f"{left} = {w @ means.mean(axis=0) - odds:#.3g}").right
        assert sheet.check(2, f"{error:#.3g}").right
        assert sheet.check(2, f"{phi(-delta / 2):#.3g}").right == (odds == 0)
    assert "0.8413" in repr(sheet)


def exercise_on(priors, means, covariances, **settings):
    problem = make_problem(
        {name: {"prior": priors[k], "mean": means[k], "covariance": covariances[k]} for k, name in enumerate("ab")}
    )
    analysis = analyse(set_spec(problem_document(problem), **settings))
    kinds = ["boundary"] if len(means[0]) > 1 and covariances[0] != covariances[1] else ["boundary", "error"]
    return ExerciseSheet(with_questions(analysis, View(), kinds, ()), View())


# z = −2 x1 − x2 + 6 + ln 2, and Δ² = 6
PLANE = (["2/3", "1/3"], [[1, 1], [3, 3]], [[[1, 0], [0, 2]]] * 2)
# z = −3/4 (x1 − 3)² + 4 x2 − 8 + ln 2
PARABOLA = (["1/2", "1/2"], [[3, 6], [3, -2]], [[["1/2", 0], [0, 2]], [[2, 0], [0, 2]]])
# 3x²/8 = ln 2
TWO_THRESHOLDS = (["1/2", "1/2"], [[0], [0]], [[[1]], [[4]]])


@pytest.mark.parametrize(
    ("problem", "number", "answer", "verdict", "words"),
    [
        (PLANE, 1, "-2x1 - x2 + 6 + ln 2 = 0", "right", "Right."),
        (PLANE, 1, "g(x) = 4(x₁ − 3) + 2X_2 − ln 4 = 0", "right", "Right."),
        (PLANE, 1, "y = 6.69 - 2x", "right", "places"),
        (PLANE, 1, "0.299x1 + 0.149x2 = 1", "right", "places"),
        (PLANE, 1, "0.3x1 + 0.1x2 = 1", "coarse", "more decimal places"),
        (PLANE, 1, "x2 = 6 - 2x1", "slip", "leaves out the prior"),
        (PLANE, 1, "2x1 + x2 = 5.31", "slip", "upside down"),
        (PLANE, 1, "2x1 + x2 + 6.69 = 0", "slip", "wrong sign"),
        (PLANE, 1, "x1 + x2 = 4", "slip", "halfway"),
        (PLANE, 1, "2x1 + x2 = 11", "wrong", "the constant"),
        (PLANE, 1, "x1 - x1 = 0", "unread", "has none"),
        (PLANE, 1, "x1^3 = x2", "unread", "linear or quadratic"),
        (PLANE, 1, "x3 = 1", "unread", "cannot be read"),
        (PLANE, 2, "10.2%", "right", "table"),
        (PLANE, 2, "2/3 Φ(-1.51) + 1/3 phi(-0.94)", "right", "table"),
        (PLANE, 2, "0.111", "slip", "leaves out the priors"),
        (PLANE, 2, "0.898", "slip", "decision is right"),
        (PARABOLA, 1, "x2 = 3.514 - 1.125x1 + 0.1875x1²", "right", "places"),
        (PARABOLA, 1, "x2 = 3/16 (x1 - 3)^2 + 2 - ln(2)/4", "right", "Right."),
        (PARABOLA, 1, "x2 = 3/16 (x1 - 3)^2 + 2", "slip", "determinants"),
        (TWO_THRESHOLDS, 1, "x = ±1.36", "right", "places"),
        (TWO_THRESHOLDS, 1, "-1.36 或 1.36", "right", "places"),
        (TWO_THRESHOLDS, 1, "x = 1.36", "slip", "a second"),
        (TWO_THRESHOLDS, 2, "0.339", "right", "table"),
    ],
)
def test_a_boundary_in_any_form_and_an_error_from_a_table_are_marked(problem, number, answer, verdict, words):
    mark = exercise_on(*problem).check(number, answer)
    assert (mark.verdict, words in mark.message) == (verdict, True), mark


def test_a_typed_boundary_follows_a_feature_that_is_renamed():
    document = rename_feature(exercise_on(*PLANE)._analysis.document, 0, "n")
    question = replace(document.exercise.questions[0], answer=("2N + x2 = 6 + ln 2",))
    document = replace(document, exercise=replace(document.exercise, questions=(question,)))
    for name, written in (("身高", "2身高"), ("3rd", "2x1")):
        renamed = rename_feature(document, 0, name)
        (answer,) = renamed.exercise.questions[0].answer
        assert answer == f"{written} + x2 = 6 + ln 2"
        assert ExerciseSheet(analyse(renamed), View()).check(1, answer).right


def test_losses_move_the_boundary_that_is_asked_for():
    sheet = exercise_on(*PLANE, loss=[[0, 1], [2, 0]])
    assert sheet.check(1, "2x1 + x2 = 6").right
    assert "leaves out the losses" in sheet.check(1, "2x1 + x2 = 6 + ln 2").message


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("－３／２", -1.5),
        ("0,75", 0.75),
        ("-9/4 + ½ ln 2", -2.25 + math.log(2) / 2),
        ("1/(1+e^-2)", 1 / (1 + math.exp(-2))),
    ],
)
def test_an_answer_is_read_as_people_type_it(text, value):
    assert typed_answer(text).value == pytest.approx(value)


@pytest.mark.parametrize("text", ["1,250", "ln 2/3", "1/0", "9^9^9^9", "10²", "(" * 200, "__import__('os')", "2 3"])
def test_an_answer_that_is_ambiguous_or_no_number_is_refused(text):
    with pytest.raises(Refusal):
        typed_answer(text)


def test_the_working_stops_before_the_first_open_question():
    document, view = generate("points", 3)

    def titles(document):
        return re.findall(r"^\d+\. (.*)", plain_text(permitted_working(analyse(document), view)), re.MULTILINE)

    assert titles(document) == []
    assert titles(reveal(document, [0, 1]))[-1] == "The means"
    assert titles(reveal(document, [0, 1, 2, 3]))[-1] == "The weights w"
    assert "The posterior" in titles(reveal(document))


def test_progress_is_saved_and_the_file_holds_no_right_answer(tmp_path):
    document, view = generate("categories", 5)
    document = with_answer(analyse(document), 0, ["1/99"])
    save_project(tmp_path / "a.genclf", Project(document, view))
    assert load_project(tmp_path / "a.genclf").document.exercise == document.exercise
    with zipfile.ZipFile(tmp_path / "a.genclf") as archive:
        (manifest,) = (json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json"))
    assert [question.get("answer") or [] for question in manifest["exercise"]["questions"]] == [["1/99"], []]


@pytest.mark.parametrize("suffix", [".html", ".tex"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_key_has_the_working_and_the_sheet_has_not(tmp_path, kind, suffix):
    exercise = new_exercise(kind, 1)
    exercise.save(tmp_path / f"sheet{suffix}")
    exercise.save_key(tmp_path / f"key{suffix}")
    sheet, key = ((tmp_path / f"{name}{suffix}").read_text("utf-8") for name in ("sheet", "key"))
    assert ("Find" in sheet, "In your numbers" in sheet or "Bayes' rule" in sheet) == (True, False)
    assert "Answers" in key
    assert len(key) > len(sheet)


def test_a_handed_out_statement_runs_no_code_and_fetches_nothing(tmp_path):
    text = r"<script>alert(1)</script> ![x](http://example.org/x.png) $\input{secret}$ \write18{ls} **bold** $\mu_1$"
    notes = Notes("<i>Week 3</i>", (LessonStep(text),), markdown=True)
    save_project(tmp_path / "a.genclf", Project(replace(SEVEN, notes=notes), View()))
    exercise = make_exercise(tmp_path / "a.genclf", "w")
    exercise.save(tmp_path / "a.html")
    exercise.save(tmp_path / "a.tex")
    page, source = (tmp_path / "a.html").read_text("utf-8"), (tmp_path / "a.tex").read_text("utf-8")
    assert re.findall(r"<script|<i>Week|(?:src|href)=\"(?!data:)|url\((?!data:)", page) == []
    assert re.findall(r"\\input|\\write18", source) == []
    assert ("<strong>bold" in page, r"\mu_1" in source) == (True, True)
