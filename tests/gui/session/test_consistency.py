"""What the window shows is of the work that is open."""

from PySide6.QtWidgets import QWidget

from core.analysis.edits.data import rename_class
from core.analysis.edits.settings import set_spec

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


def priors(user):
    return [item.text(2) for item in user.find("classes").rows]


def is_veiled(widget):
    return widget.findChild(QWidget, "veil").isVisible()


def test_a_new_drawing_has_none_of_the_last_tables_priors(opened_table):
    assert priors(opened_table) == ["0.500", "0.500"]
    opened_table.choose("new")
    assert priors(opened_table) == ["", ""]


def test_a_fit_that_is_refused_leaves_no_priors_or_errors(opened_table):
    def unfittable(document):
        return set_spec(rename_class(document, 0, "z"), transform={"a": "log"}, model="naive-bayes", bins={"c": 2})

    opened_table.session.apply("Edit", unfittable)
    opened_table.wait()
    assert opened_table.model is None
    assert priors(opened_table) == ["", ""]
    assert opened_table.read("summary") == "6 points"


def test_the_true_error_and_the_working_are_faded_until_they_are_of_the_new_model(user):
    user.choose("new-problem")
    for tab, name in (("model", "true-error"), ("working", "working")):
        user.choose(f"panel:{tab}")
        results = user.find(name)
        assert not is_veiled(results)
        user.window.context.actions["add-class"].trigger()
        assert is_veiled(results)
        user.wait()
        assert not is_veiled(results)
