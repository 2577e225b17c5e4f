"""An exercise in a project: what is asked, and what the student has typed."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct

from ...analysis.document import Exercise, Question
from ...exercises.edits import MOST_QUESTIONS


class _Question(Struct):
    kind: Literal["mean", "covariance", "w", "b", "posterior", "risk", "decision"]
    of: str = ""
    against: str = ""
    at: dict[str, Annotated[float, Meta(ge=-1e150, le=1e150)]] = {}
    answer: Annotated[tuple[str, ...], Meta(max_length=36)] = ()
    state: Literal["open", "right", "revealed"] = "open"


class SavedExercise(Struct):
    questions: Annotated[list[_Question], Meta(min_length=1, max_length=MOST_QUESTIONS)]
    kind: str = ""
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0

    @classmethod
    def of(cls, exercise: Exercise) -> Self:
        questions = [_Question(q.kind, q.of, q.against, dict(q.at), q.answer, q.state) for q in exercise.questions]
        return cls(questions, exercise.kind, exercise.seed)

    def restored(self) -> Exercise:
        questions = (Question(q.kind, q.of, q.against, tuple(q.at.items()), q.answer, q.state) for q in self.questions)
        return Exercise(tuple(questions), self.kind, self.seed)
