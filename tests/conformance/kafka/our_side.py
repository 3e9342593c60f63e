"""Asks the command line what the model makes of a scenario."""

import json
import re
import subprocess
from pathlib import Path

from .outcome import Fate, Outcome
from .scenario import Scenario

FATE_WORDS = {
    "handled once": Fate("once", 1),
    "missed": Fate("missed"),
    "dead-lettered": Fate("dead_lettered"),
    "waiting": Fate("pending"),
}


class ModelFailed(Exception):
    pass


def answer(program: Path, scenario: Scenario, settings: list[str]) -> Outcome:
    source = [str(scenario.path), *(f"--set={setting}" for setting in settings)]
    report = json.loads(_call(program, ["run", "--json", *source]))
    outcome = Outcome(counts=report["jobs"], fates={job: {} for job in scenario.jobs})
    for topic in scenario.topics:
        outcome.partitions[topic] = report["brokers"][topic]["partitions"]
        outcome.stored[topic] = report["brokers"][topic]["stored"]
        outcome.placements[topic] = _placements(program, scenario, topic)
    for id in dict.fromkeys(message.id for message in scenario.sends) if scenario.jobs else []:
        stories = _call(program, ["why", *source, id])
        for job in scenario.jobs:
            if verdict := re.search(rf"^{job}: (.*?)(?: \(.*\))?$", stories, re.MULTILINE):
                outcome.fates[job][id] = _fate(verdict[1])
    return outcome


def _fate(words: str) -> Fate:
    repeated = re.fullmatch(r"handled (\d+) times", words)
    return Fate("duplicated", int(repeated[1])) if repeated else FATE_WORDS[words]


def _placements(program: Path, scenario: Scenario, topic: str) -> list[tuple[str, int]]:
    """A report only counts each partition's records, so each record goes alone to a copy of its topic."""
    sends = [(each.key, each.at) for each in scenario.sends if topic in each.topics and each.key is not None]
    if not sends:
        return []
    partitioner = scenario.topics[topic].partitioner
    copies = {
        "producer": {f"p{n}": {"to": f"t{n}", "keys": [key], "prefix": f"m{n}x"} for n, (key, _) in enumerate(sends)},
        "kafka": {
            f"t{n}": {"partitions": scenario.partitions_at(topic, at), "partitioner": partitioner}
            for n, (_, at) in enumerate(sends)
        },
    }
    brokers = json.loads(_call(program, ["run", "--json", "-"], json.dumps(copies)))["brokers"]
    return [(key, brokers[f"t{n}"]["partitions"].index(1)) for n, (key, _) in enumerate(sends)]


def _call(program: Path, arguments: list[str], text: str = "") -> str:
    result = subprocess.run([program, *arguments], input=text, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        raise ModelFailed(f"`queuescope {' '.join(arguments)}` failed: {result.stderr.strip()}")
    return result.stdout
