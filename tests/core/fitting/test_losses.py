import csv
import json
import runpy
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.path import Path

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import Bounds, Document, Scheme, View
from core.analysis.edits.data import add_class, move_class, remove_class, rename_class
from core.analysis.edits.settings import loss_table, set_loss, set_spec
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.analysis.evaluation.metrics import Metrics
from core.analysis.evaluation.ranking import rank_models
from core.content.plain import plain_text
from core.explanations.losses import risk_lines, rule_lines
from core.explanations.pages.probe import probe_content
from core.files.export.python import python_module
from core.fitting.problems.model import given_model
from core.fitting.problems.problem import GivenClass, GivenProblem
from core.models.decision import DECLINED, Decision
from core.notices import Refusal
from core.plane.axes import choose_plane
from core.plane.build import build_scene
from core.plane.scene import Scene
from core.plane.viewport import Viewport
from tests.making import as_csv

TABLE = [[0, 1, 1], [1, 0, 10], [1, 2, 0]]


def clouds(classes=3, size=40, spread=1.0):
    angles = np.repeat(np.arange(classes), size) * 2 * np.pi / classes
    X = 1.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    X += spread * np.random.default_rng(0).normal(size=X.shape)
    return X, np.repeat(list("abcdef"[:classes]), size)


def data(*arguments, **keywords):
    return Dataset.from_arrays(*clouds(*arguments, **keywords))


def cells(**settings):
    tables = {"normal": ("9/10", "1/5", "4/5"), "odd": ("1/10", "2/5", "3/5")}
    classes = [
        GivenClass(name, Fraction(prior), probabilities=(tuple(map(Fraction, rest)),))
        for name, (prior, *rest) in tables.items()
    ]
    return given_model(GivenProblem(("x",), tuple(classes), (("seen", "other"),)), ModelSpec(**settings))


def test_the_positive_class_turns_w_and_b_round_and_keeps_the_order(genclf, tmp_path):
    data = as_csv(tmp_path / "t.csv", np.array([[0.0], [1], [3], [2], [5], [6]]), np.repeat([0, 1], 3))
    first, second = (
        json.loads(genclf("fit", data, "--json", "--exact", *more)[1]) for more in ([], ["--positive", "b"])
    )
    assert second["linear"] == {"positive": "b", "w": [-first["linear"]["w"][0]], "b": -first["linear"]["b"]}
    assert second["exact"]["w"] == [first["exact"]["w"][0].removeprefix("-")]
    assert [one["name"] for one in second["classes"]] == ["a", "b"]
    assert genclf("fit", data, "--positive", "c")[0] == 2


def test_the_probe_explains_why_the_likelier_class_is_not_decided():
    model = cells(loss="0,1;6,0")
    assert model.risk([["seen"]])[0] == pytest.approx([12 / 11, 9 / 11])
    text = plain_text(probe_content(model, np.array([0.0])))
    assert "Predicted: odd" in text and "normal is the likeliest class" in text
    totals = [line.terms[-1] for line in risk_lines(model, [Fraction(9, 11), Fraction(2, 11)])]
    assert totals == [Fraction(12, 11), Fraction(9, 11)]
    assert rule_lines(model)[0] == "Decide normal if P(normal | x) > 6/7."


def test_a_risk_equal_to_the_loss_of_declining_is_not_declined():
    assert cells(reject="2/11").predict([["seen"]])[0] == "normal"
    assert cells(reject=0.18).predict([["seen"]])[0] == "(reject)"


@pytest.mark.parametrize("seed", range(20))
def test_any_table_gives_the_action_of_least_risk(seed):
    random = np.random.default_rng(seed)
    size = 2 + seed % 3
    table, reject = random.normal(1, 1, (size, size)), random.random()
    decision, posteriors = Decision(np.ones(size), table, reject), random.dirichlet(np.full(size, 0.3), 300)
    best = np.column_stack([posteriors @ table, np.full(300, reject)]).argmin(axis=1)
    assert (decision.choose(np.log(posteriors).T) == np.where(best == size, DECLINED, best)).all()
    if size == 2:
        actions, ends = zip(*decision.stretches(), strict=True)
        assert (np.array(actions)[np.searchsorted(ends, np.log(posteriors[:, 0] / posteriors[:, 1]))] == best).all()


def test_costs_are_the_table_with_a_cost_off_the_diagonal():
    X = clouds()[0]
    by_costs = fit(data(), ModelSpec(costs={"a": 5, "c": 0.5}))
    by_table = fit(data(), ModelSpec(loss=[[0, 5, 5], [1, 0, 1], [0.5, 0.5, 0]]))
    assert (by_costs.predict(X) == by_table.predict(X)).all()
    assert by_costs.risk(X) == pytest.approx(by_table.risk(X))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"loss": "0,1;1,0"}, "a, b, c"),
        ({"loss": "0,1,1;1,0;1,1,0"}, "square"),
        ({"loss": "0,1,1;1,0,x;1,1,0"}, "row 2, column 3"),
        ({"loss": "0,1,1;1,0,;1,1,0"}, "row 2, column 3"),
        ({"loss": np.full((3, 3), np.inf)}, "finite"),
        ({"loss": 3}, "a row for each true class"),
        ({"loss": {"a": {"z": 1}}}, "no class “z”"),
        ({"loss": TABLE, "costs": {"a": 2}}, "not both"),
        ({"reject": -1}, "0 or more"),
        ({"reject": 0, "model": "least-squares"}, "cannot decline"),
    ],
)
def test_bad_losses_are_refused_with_the_reason(settings, words):
    with pytest.raises(Refusal, match=words):
        fit(data(), ModelSpec(**settings))


def test_the_table_follows_its_classes():
    document = set_spec(Document(data()), loss=TABLE)
    document = move_class(rename_class(document, 2, "z"), 2, 0)
    assert analyse(document).model.decision.table.tolist() == [[0, 1, 2], [1, 0, 1], [10, 1, 0]]
    document = add_class(remove_class(document, 1))
    assert [list(row.values()) for row in loss_table(document).values()] == [[0, 2, 1], [10, 0, 1], [1, 1, 0]]


def test_editing_one_loss_keeps_the_costs_as_the_rest_of_the_table():
    document = set_loss(set_spec(Document(data(2)), costs={"a": 4}), "b", "a", 1 / 3)
    assert not document.spec.costs and document.spec.loss == {"a": {"a": 0, "b": 4}, "b": {"a": 1 / 3, "b": 0}}


def test_folds_that_lack_a_class_keep_the_losses_of_the_others():
    X, y = (part[39:] for part in clouds())  # one row of a
    document = Document(Dataset.from_arrays(X, y), ModelSpec(shared=True, loss=TABLE, reject=0.4))
    predictions = evaluate_scheme(document, Scheme("loo")).predictions
    without = fit(Dataset.from_arrays(X[1:], y[1:]), ModelSpec(shared=True, loss="0,10;2,0", reject=0.4))
    assert ("a", "b", "c", "(reject)", "")[predictions.chosen[0]] == without.predict(X[:1])[0]
    pairs = list(zip(predictions.truth, predictions.chosen, strict=True))
    entry = Metrics(predictions).entry()
    assert entry["mean_loss"] == pytest.approx(np.mean([0.4 if j == DECLINED else TABLE[k][j] for k, j in pairs]))
    assert entry["errors"] == sum(j not in (k, DECLINED) for k, j in pairs) == len(predictions.wrong)
    assert entry["rejected"] == entry["confusion"][:, 3].sum() > 0 and entry["rows"] == len(y)


def test_with_losses_models_are_ranked_by_their_mean_loss():
    document = Document(data(2, 15), ModelSpec(loss="0,1;6,0", reject=0.2))
    ranks = [rank for rank in rank_models(document, Scheme("train")).ranks if rank.failure is None]
    assert [rank.mean_loss for rank in ranks] == sorted(rank.mean_loss for rank in ranks)
    own = next(rank for rank in ranks if rank.name == document.spec.common_name)
    assert own.mean_loss == pytest.approx(Metrics(analyse(document).predictions).mean_loss)


def test_saved_and_exported_models_decide_as_the_fitted_one(tmp_path):
    import genclf

    X, model = clouds()[0], fit(data(), ModelSpec(loss=TABLE, reject="1/3"))
    assert "(reject)" in model.predict(X)
    model.save(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text("utf-8"))["version"] > 1
    assert (genclf.load_model(tmp_path / "model.json").predict(X) == model.predict(X)).all()
    (tmp_path / "model.py").write_text(python_module(model, []), "utf-8")
    exported = runpy.run_path(str(tmp_path / "model.py"))
    assert (exported["predict"](X) == model.predict(X)).all()
    assert exported["risk"](X) == pytest.approx(model.risk(X))


def test_the_data_tab_and_its_export_have_risks_and_declined_rows(tmp_path):
    from core.explanations.pages.rows import AnsweredRows
    from core.files.export.formats import export
    from core.files.export.rows import Rows, scene_rows

    analysis = analyse(Document(data(), ModelSpec(loss=TABLE, reject=0.3)))
    rows, row = AnsweredRows(analysis, analysis.predictions), int(np.argmax(analysis.predictions.chosen == DECLINED))
    risk = analysis.model.posterior(clouds()[0])[row] @ np.array(TABLE)[:, 2]
    assert rows.text(row, 1) == "(reject)" and not rows.wrong(row)
    assert float(rows.text(row, rows.headings.index("risk(c)"), exact=True)) == pytest.approx(risk)
    export(tmp_path / "out.csv", Rows(scene_rows(build_scene(analysis, View()))))
    written = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))[row]
    assert written["predicted"] == "(reject)" and float(written["risk(c)"]) == pytest.approx(risk)


def test_scikit_learn_takes_the_table_in_the_order_of_its_own_classes():
    from genclf.sklearn import Classifier

    X, y = clouds(2)
    y = np.where(y == "a", "9", "10")
    classifier = Classifier(loss=[[0, 1], [6, 0]], reject=0.3).fit(X, y)
    risks = classifier.predict_proba(X) @ [[0, 1], [6, 0]]
    expected = np.where(risks.min(axis=1) > 0.3, "(reject)", classifier.classes_[risks.argmin(axis=1)])
    assert classifier.risk(X) == pytest.approx(risks) and (classifier.predict(X) == expected).all()
    assert classifier.score(X, y) == (expected == y).mean()


@pytest.mark.parametrize(
    ("classes", "spread", "settings"),
    [
        (2, 1, {"loss": "0,1;6,0"}),
        (2, 0.1, {"shared": True}),
        (3, 1, {"loss": TABLE, "shared": False}),
        (3, 1, {"loss": TABLE, "model": "kernel"}),
        (6, 0.3, {"model": "logistic", "l2": 0.01}),
    ],
)
def test_the_plane_outlines_each_decision_and_the_declined_band(classes, spread, settings):
    analysis = analyse(Document(data(classes, spread=spread), ModelSpec(reject=0.25, **settings)))
    model, view = analysis.model, View()
    scene, viewport = Scene(analysis, choose_plane(analysis, view), view), Viewport(Bounds(-3, 3, -3, 3), 600, 600)
    on_lines = np.concatenate(scene.boundary(viewport))
    around = np.array([[0.02, 0], [-0.02, 0], [0, 0.02], [0, -0.02], [0, 0]])
    nearby = np.array([model.choose(on_lines + step) for step in around])
    assert (np.ptp(nearby, axis=0) > 0).mean() > 0.98

    places = np.random.default_rng(1).uniform(-2.9, 2.9, (3000, 2))
    inside = sum(Path(outline).contains_points(places) for outline in scene.declined_band(viewport)) % 2
    assert (inside == (model.choose(places) == DECLINED)).mean() > 0.99
