"""Repeats recorded calls on our brokers, through the probe."""

import json
import re
import subprocess
from pathlib import Path

from .calls import Answer, Call, Message, Tree


def answers(probe: Path, scenario: Tree, calls: list[Call]) -> list[Answer]:
    # A scenario declares its messages beforehand, and a producer's are all of one size.
    by_size: dict[int, list[Message]] = {}
    names: dict[str, str] = {}
    translated = []
    for call in calls:
        ids = []
        for message in call.get("messages", []):
            by_size.setdefault(message.size, []).append(message)
            ids.append(f"s{message.size}m{len(by_size[message.size])}")
            names[ids[-1]] = message.name
        translated.append(call | {"messages": ids})

    # Producers and jobs must name a broker, but each call names its own.
    broker = next(iter(scenario.get("sqs") or scenario["kinesis"]))
    target = next(iter(scenario.get("sns", [broker])))
    producers = {f"size{size}": _producer(messages, target) for size, messages in by_size.items()}
    whole = {"producer": producers, "job": {"caller": {"from": broker}}} | scenario
    request = json.dumps({"scenario": whole, "calls": translated})
    output = subprocess.run([probe], input=request, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return list(json.loads(re.sub(r"s\d+m\d+", lambda found: names[found[0]], output)))


def _producer(messages: list[Message], broker: str) -> Tree:
    return {
        "to": broker,
        "prefix": f"s{messages[0].size}m",
        "size": f"{messages[0].size}B",
        "count": len(messages),
        "keys": [message.key or message.name for message in messages],
        "dedup_ids": [message.dedup_id or message.name for message in messages],
        "attributes": [message.attributes for message in messages],
        "body": [json.loads(message.text) for message in messages],
    }
