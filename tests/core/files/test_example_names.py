"""The example tables have Chinese names in the Chinese window, and their files' names everywhere else."""

import pytest
from numpy.testing import assert_array_equal

from core.files.sources import open_source, open_to_show
from core.fitting.fit import fit
from core.language import set_language


@pytest.mark.parametrize("source", ["example:iris", "example:wine", "example:penguins"])
def test_the_chinese_window_gets_the_same_example_under_chinese_names(source):
    english = open_to_show(source).project
    set_language("zh")
    chinese = open_to_show(source).project
    dataset = chinese.document.dataset
    levels = [level for column in dataset.columns for level in column.levels or ()]
    names = [dataset.label, *dataset.names, *dataset.class_names, *levels]
    assert [name for name in names if name.isascii() and not name.isdigit()] == []
    assert dataset.positions(chinese.view.axes) == english.document.dataset.positions(english.view.axes)
    assert not dataset.edited

    def posteriors(project):
        model = fit(project.document.dataset, project.document.spec)
        return model.posterior(project.document.dataset)

    assert_array_equal(posteriors(chinese), posteriors(english))


def test_a_command_names_an_examples_classes_alike_in_both_languages(genclf):
    code, output, _messages = genclf("fit", "example:iris", "--classes", "setosa,virginica", "--language", "zh")
    assert code == 0
    assert "virginica" in output
    set_language("zh")
    assert open_source("example:iris").project.document.dataset.class_names[0] == "setosa"
