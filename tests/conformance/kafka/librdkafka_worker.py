"""One worker process that leaves its commits to librdkafka. It takes the same file and commands as Worker.java."""

import os
import sys
import time
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from confluent_kafka import Consumer, KafkaException

POLL_SECONDS = 0.4


def listen(commands: SimpleQueue[str]) -> None:
    for line in iter(sys.stdin.readline, ""):
        commands.put(line.strip())
    os._exit(1)


def work(job: dict[str, str]) -> None:
    commands: SimpleQueue[str] = SimpleQueue()
    Thread(target=listen, args=[commands], daemon=True).start()
    print("ready", flush=True)
    member = commands.get()
    settings = {name.removeprefix("client."): value for name, value in job.items() if name.startswith("client.")}
    settings["client.id"] = member
    if "static_members" in job:
        settings["group.instance.id"] = member
    consumer = Consumer(settings)
    consumer.subscribe([job["topic"]])
    while commands.empty():
        record = consumer.poll(POLL_SECONDS)
        if record is None:
            continue
        if record.error():
            raise KafkaException(record.error())
        id = (record.value() or b"").decode().strip()
        print("delivery", id, flush=True)
        time.sleep(int(job.get(f"work_on.{id}", job["work"])) / 1000)
        print("effect", id, flush=True)
    if (command := commands.get()) != "stop":
        raise ValueError(f"this worker cannot {command}")
    consumer.close()


if __name__ == "__main__":
    work(dict(line.split("=", 1) for line in Path(sys.argv[1]).read_text().splitlines()))
