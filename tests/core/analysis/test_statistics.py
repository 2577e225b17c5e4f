import csv
import json

import numpy as np
import pytest
from scipy import linalg, stats
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import genclf as face
from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.document import Scheme, View
from core.analysis.evaluation.cross_validation import assign_folds, cross_validate, evaluate_scheme
from core.analysis.first_axes import informative_axes
from core.fitting.folds import groups_of
from core.plane.build import build_scene
from core.plane.misleading import plane_warnings
from tests.making import clouds, scene_of, table, written


def scatters(X, y):
    total = (X - X.mean(0)).T @ (X - X.mean(0))
    within = sum((X[y == k] - X[y == k].mean(0)).T @ (X[y == k] - X[y == k].mean(0)) for k in np.unique(y))
    return within, total


def wilks(X, y, columns):
    within, total = scatters(X[:, columns], y)
    return np.linalg.det(within) / np.linalg.det(total)


def as_csv(path, X, y=None):
    names = [f"x{j + 1}" for j in range(X.shape[1])]
    rows = [[*map(repr, row.tolist()), *([] if y is None else ["abcdef"[y[i]]])] for i, row in enumerate(X)]
    return written(path, "\n".join(map(",".join, [[*names, *([] if y is None else ["class"])], *rows])) + "\n")


@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_canonical_functions_solve_the_eigenproblem(offset):
    X, y = clouds(150, 5, 4)
    within, total = scatters(X, y)
    values, vectors = linalg.eigh(total - within, within)
    found = face.statistics(Dataset.from_arrays(X + offset, y))
    for at, function in enumerate(found["canonical"]):
        a = vectors[:, -1 - at] * np.sqrt(150 - 4)
        assert function["eigenvalue"] == pytest.approx(values[-1 - at], rel=1e-5)
        assert abs(function["coefficients"]) == pytest.approx(abs(a), rel=1e-4)
        residuals = X - np.array([X[y == k].mean(0) for k in range(4)])[y]
        structure = [np.corrcoef(residuals[:, j], residuals @ function["coefficients"])[0, 1] for j in range(5)]
        assert function["structure"] == pytest.approx(structure, abs=1e-5)
        assert max(structure, key=abs) > 0
        assert function["centroids"] == pytest.approx([found.scores[y == k, at].mean() for k in range(4)], abs=1e-5)
    assert found["canonical"][0]["wilks"] == pytest.approx(wilks(X, y, range(5)), rel=1e-5)


def test_each_features_f_is_that_of_anova_and_of_the_ratio_of_wilks():
    X, y = clouds(90, 4, 3)
    for j, feature in enumerate(face.statistics(Dataset.from_arrays(X, y))["features"]):
        assert (feature["f"], feature["p"]) == pytest.approx(tuple(stats.f_oneway(*(X[y == k, j] for k in range(3)))))
        ratio = wilks(X, y, [i for i in range(4) if i != j]) / wilks(X, y, range(4))
        assert feature["f_to_remove"] == pytest.approx((ratio - 1) * (90 - 3 - 3) / 2)


def test_box_m_of_iris_is_the_published_one():
    test = face.statistics(face.read_table("example:iris"))["box_m"]
    assert (test["chi2"], test["df"]) == (pytest.approx(140.94, abs=0.005), 20)


def test_a_planted_outlier_is_named_by_its_row():
    X, y = clouds(200, 3, 3)
    X[77] += 30
    X[5, 0] = np.nan
    found = face.statistics(Dataset.from_arrays(X, y), ModelSpec(classes=[y[77], (y[77] + 1) % 3]))
    assert found["outliers"]["furthest"][0]["row"] == 78


def test_what_does_not_exist_is_explained_and_the_rest_is_given():
    X, y = clouds(20, 150, 2)
    with pytest.warns(face.NoticeWarning, match="150 features and only 20 rows"):
        found = face.statistics(Dataset.from_arrays(X, y))
    assert found["canonical"] is found["box_m"] is None
    assert found["features"][7]["f"] == pytest.approx(stats.f_oneway(X[y == 0, 7], X[y == 1, 7]).statistic)

    X, y = clouds(60, 3, 3)
    X[y == 1, 2] = 4
    with pytest.warns(face.NoticeWarning, match="class 1 do not spread|constant"):
        found = face.statistics(Dataset.from_arrays(np.column_stack([np.ones(60), X]), y))
    assert found["box_m"] is None
    assert found["canonical"][0]["coefficients"][0] == 0
    assert found["canonical"][0]["wilks"] == pytest.approx(wilks(X, y, range(3)))


@pytest.mark.parametrize(("rows", "features", "seed"), [(80, 8, 0), (80, 8, 5), (24, 130, 1)])
def test_stepwise_selection_takes_the_steps_that_determinants_give(rows, features, seed):
    X, y = clouds(rows, features, 3, seed)
    inside, expected = [], []

    def partial(j, others):
        before = wilks(X, y, others) if others else 1
        return (before / wilks(X, y, [*others, j]) - 1) * (rows - 3 - len(others)) / 2

    while True:
        leaving = {j: partial(j, [i for i in inside if i != j]) for j in inside}
        entering = {j: partial(j, inside) for j in range(features) if j not in inside}
        if leaving and min(leaving.values()) < 2.71:
            inside.remove(j := min(leaving, key=leaving.get))
        elif entering and len(inside) < (rows - 3) // 2 and max(entering.values()) >= 3.84:
            inside.append(j := max(entering, key=entering.get))
        else:
            break
        expected.append((j, pytest.approx((leaving | entering)[j]), pytest.approx(wilks(X, y, inside))))
    model = fit(Dataset.from_arrays(X, y), ModelSpec(stepwise=True))
    assert [(move.feature, move.f, move.wilks) for move in model.selection.moves] == expected
    assert model.features == tuple(f"x{j + 1}" for j in sorted(inside))


def test_if_no_feature_enters_the_priors_decide(genclf, tmp_path):
    X, y = np.tile([[0.0, 1, 5], [1, 0, 7], [2, 2, 6]], (5, 1)), np.repeat([0, 1], [6, 9])
    data, saved = as_csv(tmp_path / "t.csv", X, y), tmp_path / "m.json"
    code, out, _ = genclf("fit", data, "--stepwise", "--model", "logistic", "--json", "-o", saved, "--statistics")
    assert (code, json.loads(out)["features"]) == (0, [])
    assert face.load_model(saved).posterior([[9.0]]) == pytest.approx(np.array([[0.4, 0.6]]))
    for suffix in ("html", "tex", "csv", "py"):
        assert genclf("fit", data, "--stepwise", "-o", tmp_path / f"m.{suffix}")[0] == 0


def test_reduced_rank_lda_is_lda_on_the_first_scores(tmp_path):
    X, y = clouds(200, 6, 5)
    scores = LinearDiscriminantAnalysis(solver="eigen", n_components=2).fit(X, y).transform(X)
    model = fit(Dataset.from_arrays(X, y), ModelSpec(dimensions=2))
    assert model.posterior(X) == pytest.approx(
        LinearDiscriminantAnalysis(solver="lsqr").fit(scores, y).predict_proba(scores)
    )
    model.save(tmp_path / "m.json")
    assert face.load_model(tmp_path / "m.json").parameter_count == model.parameter_count == 3 * 4 + 5 * 2 + 21 + 4


def test_the_new_measures_are_scikit_learns():
    X, y = clouds(150, 2, 3)
    data = Dataset.from_arrays(X, y)
    found, model = face.evaluate(data, test=data), fit(data)
    said = model.predict(X)
    assert found.kappa == pytest.approx(metrics.cohen_kappa_score(y, said))
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(y, said))
    assert found.f1 == pytest.approx(metrics.f1_score(y, said, average=None))
    assert found.brier == pytest.approx(metrics.brier_score_loss(y, model.posterior(X)))


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"estimator": "unbiased", "priors": "equal"},
        {"covariance": "diagonal", "priors": "smoothed"},
        {"covariance": "spherical", "costs": {"1": 3}},
        {"degree": 2, "reject": 0.3},
        {"model": "naive-bayes"},
    ],
)
@pytest.mark.parametrize("kind", ["plain", "awkward", "text"])
def test_leaving_one_out_in_closed_form_gives_what_refitting_gives(settings, shared, kind):
    X, y = clouds(45, 2, 3)
    features = None
    if kind == "awkward":  # a gap, an outlier, a class of one, and a column that only one row varies in
        X = np.column_stack([X + 1e6, np.arange(45) == 9])
        X[3, 0], X[20, 1], y[30] = np.nan, 1e9, 3 if shared else y[30]
    if kind == "text":
        X, features = [[*row, "a" if i == 7 else "bc"[i % 2]] for i, row in enumerate(X.tolist())], ["x1", "x2", "x3"]
    document = table(X, y, ModelSpec(shared=shared, features=features, **settings))
    quick = evaluate_scheme(document, Scheme("loo")).predictions
    groups = groups_of(document.dataset, document.spec)
    slow = cross_validate(document.dataset, document.spec, groups, assign_folds(groups, Scheme("loo"))).predictions
    posteriors = [document.spec.classifier.outputs(None, one.scores) for one in (quick, slow)]
    assert posteriors[0] == pytest.approx(posteriors[1], abs=1e-6)
    assert quick.confusion.tolist() == slow.confusion.tolist()


def test_only_models_that_must_be_refitted_have_a_limit_on_leaving_one_out():
    X, y = clouds(21_000, 2, 2)
    data = Dataset.from_arrays(X, y)
    assert face.evaluate(data, folds="loo").errors == pytest.approx(face.evaluate(data, test=data).errors, abs=10)
    with pytest.raises(Refusal, match="20,000"):
        face.evaluate(data, ModelSpec(shrinkage=0.5), folds="loo")


def test_the_positive_class_turns_w_and_b_round_and_keeps_the_order(genclf, tmp_path):
    data = as_csv(tmp_path / "t.csv", np.array([[0.0], [1], [3], [2], [5], [6]]), np.repeat([0, 1], 3))
    first, second = (
        json.loads(genclf("fit", data, "--json", "--exact", *more)[1]) for more in ([], ["--positive", "b"])
    )
    assert second["linear"] == {"positive": "b", "w": [-first["linear"]["w"][0]], "b": -first["linear"]["b"]}
    assert second["exact"]["w"] == [first["exact"]["w"][0].removeprefix("-")]
    assert [one["name"] for one in second["classes"]] == ["a", "b"]
    assert genclf("fit", data, "--positive", "c")[0] == 2


def test_the_canvas_shows_the_scores_of_the_tables():
    X, y = clouds(120, 5, 4)
    scene = scene_of(table(X, y), fisher=True, functions=(2, 0))
    assert scene.markers.places == pytest.approx(face.statistics(Dataset.from_arrays(X, y)).scores[:, [2, 0]])
    chart = scene_of(table(X, y), fisher=True, functions=(1,)).chart
    assert [one.points[:, 1].sum() / 2 for one in chart.series] == np.bincount(y).tolist()


def test_a_table_opens_on_the_features_that_tell_the_classes_apart():
    X, y = np.random.default_rng(0).normal(size=(200, 6)), np.arange(200) % 2
    X[:, 0], X[:, 4], X[:, 2] = 0, X[:, 4] + 3 * y, X[:, 2] + y
    X[:, 5] = X[:, 4]
    assert informative_axes(Dataset.from_arrays(X, y), ModelSpec()) == ("x5", "x3")


def test_a_plane_that_misleads_says_so():
    random, y = np.random.default_rng(0), np.arange(60) % 2
    noise = analyse(table(random.normal(size=(60, 45)), y))
    (warning,) = plane_warnings(build_scene(noise, View(fisher=True)))
    assert (warning.code, warning.values["errors"] > 20, warning.values["seen"] < 3) == ("plane-flatters", True, True)
    X = random.normal(size=(60, 3)) + np.outer(y, [0, 0, 9])
    assert [one.code for one in plane_warnings(scene_of(table(X, y)))] == ["plane-disagrees"]
    assert plane_warnings(scene_of(table(X, y), axes=("x1", "x3"))) == []


def test_the_commands_rank_predict_and_score_on_the_same_folds(genclf, tmp_path):
    X, y = clouds(90, 3, 3)
    data, judged, scored, saved = (
        as_csv(tmp_path / "t.csv", X, y),
        *(tmp_path / n for n in ("p.csv", "s.csv", "m.json")),
    )
    report = json.loads(
        genclf("fit", data, "--folds", 5, "--json", "--predictions", judged, "--scores", scored, "-o", saved)[1]
    )
    ranks = {one["name"]: one["errors"] for one in json.loads(genclf("rank", data, "--json")[1])["models"]}
    rows = list(csv.DictReader(judged.read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == ["x1", "x2", "x3", "class", "predicted", "P(a)", "P(b)", "P(c)", "fold"]
    assert sum(row["class"] != row["predicted"] for row in rows) == report["evaluation"]["cv"]["errors"] == ranks["LDA"]
    held = np.array([row["fold"] == "2" for row in rows])
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X[~held], y[~held]).predict_proba(X[held])[:, 1]
    assert [float(row["P(b)"]) for row in rows if row["fold"] == "2"] == pytest.approx(peer)
    assert scored.read_text("utf-8-sig").splitlines()[0] == "x1,x2,x3,class,LD1,LD2"
    assert genclf("predict", saved, data, "--keep", "predicted,x*")[1].splitlines()[0] == "predicted,x1,x2,x3"
    assert genclf("predict", saved, data, "--keep", "id")[:2] == (2, "")
    assert genclf("fit", data, "--predictions", data)[0] == 2


@pytest.mark.parametrize("suffix", [".html", ".tex", ".md"])
def test_a_report_has_every_table_whole_and_its_charts(genclf, tmp_path, suffix):
    data, report = as_csv(tmp_path / "t.csv", *clouds(200, 45, 3)), tmp_path / f"r{suffix}"
    assert genclf("fit", data, "--statistics", "-o", report)[0] == 0
    text = report.read_text("utf-8")
    assert text.split("Structure matrix")[1].split("These are correlations")[0].count("x4") == 7  # x4, and x40 to x45
    beside = [path.name for path in tmp_path.glob("genclf-figures/*")]
    assert (
        (text.count("data:image/png") == 7)
        if suffix == ".html"
        else (len(beside) == 6 and all(name in text for name in beside))
    )


@pytest.mark.parametrize(
    "labels",
    [
        "big cat\ndog\nbig cat\ndog\n",
        "animal\nbig cat\ndog\nbig cat\ndog\n",
        'id,animal\n14,dog\n11,big cat\n13,"big cat"\n99,dog\n12,dog\n',
        '"","x"\n"1","big cat"\n"2","dog"\n"3","big cat"\n"4","dog"\n',
    ],
)
def test_classes_in_a_file_of_their_own_join_their_rows(genclf, tmp_path, labels):
    data = written(tmp_path / "features", "id,size\n11,1\n12,7\n13,3\n14,9\n")
    file = written(tmp_path / "labels", labels)
    code, out, _ = genclf("fit", data, "--labels", file, "--test", data, "--test-labels", file, "--json")
    report = json.loads(out)
    assert (code, [(one["name"], one["mean"]) for one in report["classes"]]) == (0, [("big cat", [2]), ("dog", [8])])
    assert (report["evaluation"]["test"]["rows"], report["evaluation"]["test"]["errors"]) == (4, 0)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("a\nb\na\n", "3 classes"),
        ("class\na\nb\na\n", "3 classes"),
        ("a\nb\na\nb\na\n", "5 classes"),
        ("id,k\n11,a\n11,b\n", "more than once"),
    ],
)
def test_classes_that_cannot_be_matched_are_refused(genclf, tmp_path, labels, cause):
    data = written(tmp_path / "features", "id,size\n11,1\n12,7\n13,3\n14,9\n")
    code, _, message = genclf("fit", data, "--labels", written(tmp_path / "labels", labels))
    assert (code, cause in message) == (2, True)


def test_a_heading_does_not_pass_for_the_class_of_a_missing_line(genclf, tmp_path):
    data, labels = (
        as_csv(tmp_path / "t.csv", clouds(20, 2, 2)[0]),
        written(tmp_path / "y", "type\n" + "a\nb\n" * 9 + "a\n"),
    )
    code, _, message = genclf("fit", data, "--labels", labels)
    assert (code, "“type”, occurs only once" in message) == (2, True)


def test_the_command_reaches_a_sensitivity_and_ranks_by_what_errors_then_cost(genclf, tmp_path):
    data = as_csv(tmp_path / "t.csv", *clouds(200, 2, 2))
    report = json.loads(genclf("fit", data, "--positive", "b", "--sensitivity", "0.98", "--json")[1])
    assert report["evaluation"]["cv"]["recall"][1] == pytest.approx(0.98, abs=0.03)
    ranks = json.loads(genclf("rank", data, "--positive", "b", "--threshold", "0.1", "--json")[1])["models"]
    losses = [one["mean_loss"] for one in ranks]
    assert losses == sorted(losses) and ranks[-1]["name"] in ("Least squares", "Coded regression")


def test_arff_is_known_without_its_suffix(tmp_path):
    text = "% a comment\n\n@RELATION r\n@attribute x numeric\n@attribute c {a,b}\n@data\n1,a\n2,b\n"
    assert face.read_table(written(tmp_path / "data", text)).class_names == ("a", "b")
