"""Judges a real run from the workers' effects and the broker's offsets."""

from collections import Counter
from dataclasses import dataclass

from .broker import Broker
from .job import Job
from .outcome import FATES, Fate, Outcome
from .scenario import Message, Scenario


@dataclass(frozen=True)
class Record:
    message: Message
    topic: str
    partition: int
    offset: int


@dataclass(frozen=True)
class Log:
    starts: dict[int, int]
    ends: dict[int, int]


async def judge(
    scenario: Scenario, broker: Broker, records: list[Record], done: dict[str, tuple[int, list[str]]]
) -> Outcome:
    """`done` has each job's number of deliveries, and its effects in order."""
    outcome, logs = Outcome(), {}
    for topic in scenario.topics:
        where = {"topic": scenario.on_broker(topic), "partitions": scenario.partitions_at(topic, scenario.run_for)}
        log = logs[topic] = Log(await broker.offsets("log-starts", **where), await broker.offsets("log-ends", **where))
        outcome.partitions[topic] = [log.ends[partition] for partition in sorted(log.ends)]
        outcome.stored[topic] = sum(log.ends.values()) - sum(log.starts.values())
        own = [record for record in records if record.topic == topic]
        outcome.placements[topic] = [(each.message.key, each.partition) for each in own if each.message.key is not None]
    for name, job in scenario.jobs.items():
        deliveries, effects = done[name]
        owed = [record for record in records if record.topic == job.topic]
        cursors = await _cursors(scenario, broker, job, logs[job.topic])
        reachable = {record.message.id for record in owed if record.offset >= cursors[record.partition]}
        dead = await _dead_letters(scenario, broker, job)
        ids = [record.message.id for record in owed]
        fates = outcome.fates[name] = {id: _fate(effects.count(id), id in dead, id in reachable) for id in ids}
        tally = Counter(fate.name for fate in fates.values())
        outcome.counts[name] = {fate: tally[fate] for fate in FATES} | {
            "owed": len(fates),
            "deliveries": deliveries,
            "effects": len(effects),
            "out_of_order": _out_of_order([record.message for record in owed], effects),
        }
    return outcome


def _fate(effects: int, dead: bool, reachable: bool) -> Fate:
    if effects:
        return Fate("once" if effects == 1 else "duplicated", effects)
    return Fate("dead_lettered" if dead else "pending" if reachable else "missed")


async def _cursors(scenario: Scenario, broker: Broker, job: Job, log: Log) -> dict[int, int]:
    """The first offset in each partition that the job's group could still be given."""
    verb = "share-starts" if job.protocol == "share" else "committed"
    committed = await broker.offsets(verb, group=scenario.on_broker(job.group))
    reset = log.starts if job.start_from == "earliest" else log.ends
    if job.protocol == "share":
        return reset | {partition: max(offset, log.starts[partition]) for partition, offset in committed.items()}
    # KAF-16: an offset that retention has overtaken is as good as none.
    return reset | {partition: offset for partition, offset in committed.items() if offset >= log.starts[partition]}


async def _dead_letters(scenario: Scenario, broker: Broker, job: Job) -> set[str]:
    if not job.on_failure:
        return set()
    partitions = scenario.topics[job.on_failure].partitions
    values = await broker.request("read", topic=scenario.on_broker(job.on_failure), partitions=partitions)
    return {value.strip() for value in values}


def _out_of_order(messages: list[Message], effects: list[str]) -> int:
    keys = {message.id: message.key or message.id for message in messages}
    rank = {id: number for number, id in enumerate(keys)}
    firsts = list(dict.fromkeys(effects))
    return sum(
        any(keys[before] == keys[id] and rank[before] > rank[id] for before in firsts[:number])
        for number, id in enumerate(firsts)
    )
