"""Times whole processes, start-up included."""

import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

Command = list[str]

# The unit of ru_maxrss.
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measure:
    """`seconds` is processor time, user and system together. `answer` is the JSON that the program printed."""

    seconds: float
    mebibytes: float
    answer: Any


def measure(command: Command) -> Measure:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"error: `{' '.join(command)}` exited with {process.returncode}")
    return Measure(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * RSS_BYTES / 2**20, json.loads(printed))


def side_by_side(commands: list[Command], rounds: int) -> list[Measure]:
    """Runs the commands in turn, so that all meet the same machine. Gives each one's median time and peak memory."""
    runs = zip(*([measure(command) for command in commands] for _ in range(rounds)), strict=True)
    return [
        Measure(statistics.median(run.seconds for run in own), max(run.mebibytes for run in own), own[0].answer)
        for own in runs
    ]
