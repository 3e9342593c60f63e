"""Runs every case and prints a table by rule. `cargo xtask conformance aws` sets it up and starts it."""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten

from . import emulators, our_side
from .calls import Answer, Call
from .case import SITUATIONS, Case
from .cases import CASES
from .session import Session, Step

CALLS_SHOWN_BEFORE = 4


@dataclass
class Row:
    cases: int = 0
    calls: int = 0
    exceptions: int = 0
    failures: list[str] = field(default_factory=list)
    met: set[str] = field(default_factory=set)


def fault(step: Step, ours: Answer) -> str | None:
    if step.is_exception and step.theirs == step.stated:
        return "the emulator now follows the rule, so this is no longer an exception"
    if not step.is_exception and ours != step.theirs:
        return f"we answer {ours}, the emulator {step.theirs}"
    if step.stated is not None and ours != step.stated:
        return f"we answer {ours}, the rule {step.stated}"
    return None


def describe(step: Step) -> str:
    call: Call = step.call | {"messages": [message.name for message in step.call.get("messages", [])] or None}
    at, verb, on = call.pop("at"), call.pop("do"), call.pop("on")
    arguments = " ".join(f"{key}={value}" for key, value in call.items() if value is not None)
    return shorten(f"at {at / 1000} s, {verb} {on} {arguments}", 100)


def first_failure(case: Case, steps: list[Step], answers: list[Answer]) -> list[str]:
    """Only the first counts, since the two sides are in different states after it."""
    for number, (step, ours) in enumerate(zip(steps, answers, strict=True)):
        if problem := fault(step, ours):
            before = steps[max(0, number - CALLS_SHOWN_BEFORE) : number]
            context = [f"{describe(each)}: {shorten(str(each.theirs), 100)}" for each in before]
            return ["\n    ".join([f"{case.row}: {case.name}", *context, f"{describe(step)}: {problem}"])]
    return []


def compare(probe: Path, kinesalite: Path) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    with emulators.started(kinesalite) as running:
        for case in CASES:
            session = Session(running)
            try:
                case.script(session)
                answers = our_side.answers(probe, session.scenario, [step.call for step in session.steps])
            except Exception as error:
                error.add_note(f"in {case.row}: {case.name}")
                raise
            row = rows.setdefault(case.row, Row())
            row.cases += 1
            row.calls += len(session.steps)
            row.exceptions += any(step.is_exception for step in session.steps)
            row.failures += first_failure(case, session.steps, answers)
            row.met |= session.met
    for name, situations in SITUATIONS.items():
        rows[name].failures += [f"{name}: no case met {each}" for each in sorted(situations - rows[name].met)]
    return rows


def report(rows: dict[str, Row]) -> bool:
    failures = [failure for row in rows.values() for failure in row.failures]
    for failure in failures:
        print(failure, end="\n\n")
    random_last = sorted(rows.items(), key=lambda entry: entry[0] in SITUATIONS)
    table = {name: (row.cases, row.calls, row.exceptions, len(row.failures)) for name, row in random_last}
    totals = [sum(column) for column in zip(*table.values(), strict=True)]
    for name, cells in [("rule", ("cases", "calls", "exceptions", "failures")), *table.items(), ("all", totals)]:
        print(f"{name:<16}" + "".join(f"{cell or '-':>12}" for cell in cells))
    return not failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", type=Path, help="the program built from crates/core/examples/probe.rs")
    parser.add_argument("kinesalite", type=Path, help="a directory whose node_modules holds kinesalite")
    arguments = parser.parse_args()
    sys.exit(0 if report(compare(arguments.probe, arguments.kinesalite)) else 1)
