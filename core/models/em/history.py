"""The way by which the search came to its fit, for showing it step by step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from .components import Components

# What led to a state: a step of EM, or one after a leap ahead; a component that is cut in two, or dropped;
# the joining of the classes' best trials under one Σ; or BIC's choice of another number of components.
Move = Literal["em", "leap", "cut", "drop", "join", "bic"]


@dataclass
class History:
    """The states of some trials, in turn. A fit that nobody watches keeps none."""

    kept: bool = False
    states: list[tuple[Move, Components]] = field(default_factory=list)

    def add(self, move: Move, state: Components) -> None:
        if self.kept:
            self.states.append((move, state))

    def branch(self) -> History:
        """An empty one, for trials of which only some will go on."""
        return History(self.kept)

    def follow(self, trials: History, choose: Callable[[Components], Components]) -> None:
        """Goes on by the way that the chosen trials took."""
        self.states += [(move, choose(state)) for move, state in trials.states]

    def narrow(self, choose: Callable[[Components], Components]) -> None:
        """Forgets all but the chosen trials."""
        self.states = [(move, choose(state)) for move, state in self.states]
