"""The notice of the model that was chosen for a table."""

from core.analysis.document import View
from core.files.project import Project
from core.notices import Notice
from tests.making import clouds, table


def test_the_notice_of_the_default_model_goes_when_the_settings_change(user):
    notice = Notice("default-model", "The model chosen for this table is LDA.")
    user.session.load(Project(table(*clouds()), View()), [notice])
    assert user.session.remarks == (notice,)
    user.press("Shared covariance")
    assert user.session.remarks == ()
    user.choose("undo")
    assert user.session.remarks == (notice,)
