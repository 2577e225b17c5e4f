"""The Compare tab."""


def test_the_gallery_follows_edits_picks_a_model_and_overlays_others(drawn):
    drawn.choose("panel:compare")
    wrong = drawn.session.analysis.predictions.errors
    assert drawn.find("gallery:LDA").facts == f"8 parameters\n{wrong} wrong"
    for _ in range(3):
        drawn.click(-6, 4, right=True)
    assert drawn.find("gallery:LDA").facts == f"8 parameters\n{drawn.session.analysis.predictions.errors} wrong"
    assert drawn.session.analysis.predictions.errors != wrong
    drawn.press("Overlay Logistic regression")
    assert "Learnt directly" in drawn.read("comparison")
    drawn.press("gallery:Spherical QDA")
    assert (drawn.model.name, drawn.find("covariance").currentText()) == ("Spherical QDA", "Spherical")


def test_data_from_known_gaussians_shows_the_truth_beside_the_fit(user):
    user.choose("new-problem")
    user.choose("samples")
    user.press("Draw", user.dialog)
    assert len(user.dataset) == 200 and [overlay.name for overlay in user.session.scene.overlays] == ["True boundary"]
    assert "Bayes error" in user.find("Error on all future points").text()


def test_the_truth_is_named_in_the_comparison_and_comes_back_with_a_step(user, tmp_path):
    user.choose("new-problem")
    user.choose("samples")
    user.press("Draw", user.dialog)
    user.choose("panel:compare")
    assert "True boundary" in user.read("comparison") and "QDA" not in user.read("comparison")
    user.choose("notes")
    user.press("lesson-add")
    user.choose("clear")
    assert user.window.save_project(tmp_path / "p.genclf") and user.window.open_file(tmp_path / "p.genclf")
    assert "True boundary" in user.read("comparison")
