"""A piece of a view's work is redone when what it depends on has changed, and only then."""

from core.analysis.edits.data import rename_class
from core.analysis.edits.settings import set_spec
from genclf_gui.session.changes import Change
from genclf_gui.session.session import Dependency


def up_to_date(user, parts):
    user.window.open_file("example:two-clouds")
    user.wait()
    dependency = Dependency(user.session, parts, user.window)
    assert dependency.take_changes() == parts
    return dependency


def test_a_new_point_changes_the_rows_and_the_fit_but_not_the_setup(user):
    dependency = up_to_date(user, Change.DATASET | Change.MODEL | Change.SETUP)
    user.click(0, 7)
    assert dependency.take_changes() == Change.DATASET | Change.MODEL
    assert not dependency.take_changes()


def test_a_change_of_the_view_leaves_the_fit_alone(user):
    dependency = up_to_date(user, Change.ANALYSIS | Change.PAIR | Change.PROBE)
    user.session.set_view(pair=(1, 0))
    assert dependency.take_changes() == Change.PAIR


def test_changes_add_up_while_a_view_does_not_ask(user):
    dependency = up_to_date(user, Change.CLASSES | Change.SETTINGS | Change.COLUMNS)
    user.session.apply("Rename", lambda document: rename_class(document, 0, "cats"))
    user.session.apply("Priors", lambda document: set_spec(document, priors="equal"))
    assert dependency.take_changes() == Change.CLASSES | Change.SETTINGS


def test_an_edit_that_is_undone_is_no_change_of_the_document(user):
    dependency = up_to_date(user, Change.DOCUMENT)
    user.click(0, 7)
    user.session.undo()
    assert not dependency.take_changes()


def test_another_project_has_all_work_redone(user):
    dependency = up_to_date(user, Change.PAIR)
    user.window.open_file("example:two-clouds")
    assert dependency.take_changes() == Change.PAIR
