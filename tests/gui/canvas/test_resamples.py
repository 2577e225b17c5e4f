"""The boundaries of resamples on the canvas, and the curves of the Evaluate tab."""

from core.analysis.resampling import refits_of


def test_resampled_boundaries_dim_after_an_edit_and_follow_at_rest(drawn):
    canvas = drawn.find("canvas")
    drawn.choose("layer:resamples")
    before = canvas.frame.fan
    assert before.key == "LDA on 20 bootstrap samples"
    assert drawn.find("resample-finding").text() == before.finding

    drawn.session.apply("", lambda document: document.with_dataset(document.dataset.without([0])))
    assert canvas.frame.fan.stale
    drawn.wait()
    assert not canvas.frame.fan.stale
    assert canvas.frame.fan.finding != before.finding

    drawn.choose("layer:resamples")
    assert canvas.frame.fan is None


def test_fresh_samples_of_a_problem_vary_more_under_qda_and_less_when_they_are_large(user):
    def disagreement():
        return refits_of(user.session.analysis, user.session.view.resampling).disagreement

    user.choose("new-problem")
    user.choose("layer:resamples")
    of_lda = disagreement()
    user.pick("resample-model", "QDA")
    assert disagreement() > of_lda
    slider = user.find("resample-size")
    slider.setValue(slider.maximum() - 2)
    assert disagreement() < of_lda / 2


def test_a_value_can_be_taken_from_the_curve_of_a_setting(drawn):
    drawn.choose("error-curve")
    drawn.pick("curve-setting", "Pooling")
    assert "with Pooling =" in drawn.read("evaluation")
    drawn.pick("curve-value", "0.5")
    assert drawn.model.spec.pooling == 0.5
