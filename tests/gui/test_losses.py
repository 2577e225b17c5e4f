from PySide6.QtWidgets import QDialog


def open_editor(user):
    user.choose("losses")
    return user.window.findChild(QDialog, "loss-table")


def test_a_typed_loss_moves_the_threshold_and_is_one_undo_step(drawn):
    editor = open_editor(drawn)
    first, second = drawn.dataset.class_names
    drawn.type(f"Loss of deciding {first} for {second}", "1/3", editor)
    assert drawn.model.decision.table.tolist() == [[0, 1], [1 / 3, 0]]
    assert f"P({first} | x) > 1/4" in drawn.find("loss-rule", editor).text()
    assert drawn.window.context.session.view.map == "regions"
    drawn.choose("undo")
    assert drawn.model.spec.loss is None
    assert drawn.find(f"Loss of deciding {first} for {second}", editor).text() == "1"


def test_a_bad_loss_of_declining_is_named_and_changes_nothing(drawn):
    editor = open_editor(drawn)
    drawn.press("declines", editor)
    assert drawn.model.spec.reject == 0.25
    drawn.type("reject", "-1", editor)
    assert drawn.model.spec.reject == 0.25 and "0 or more" in drawn.window.context.session.message.message
    assert drawn.find("reject", editor).text() == "0.25"
