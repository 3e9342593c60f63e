"""The register of cases."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from .session import Session

Script = Callable[[Session], None]
Walk = Callable[[Session, Random], None]


@dataclass(frozen=True)
class Case:
    # A rule's number or, for a random case, its subject.
    row: str
    name: str
    script: Script


CASES: list[Case] = []
# For each subject, the situations that some random case must reach. Otherwise their agreement proves little.
SITUATIONS: dict[str, set[str]] = {}


def rule(number: str) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        CASES.append(Case(number, script.__name__, script))
        return script

    return register


def at_random(subject: str, seeds: int, meeting: set[str]) -> Callable[[Walk], Walk]:
    row = f"random {subject}"

    def register(walk: Walk) -> Walk:
        SITUATIONS.setdefault(row, set()).update(meeting)
        for seed in range(seeds):
            CASES.append(Case(row, f"{walk.__name__}, seed {seed}", partial(_seeded, walk, seed)))
        return walk

    return register


def _seeded(walk: Walk, seed: int, session: Session) -> None:
    walk(session, Random(seed))
