"""What all scenarios share: the broker, the JVM's class archive, and the right to start a process."""

import asyncio
import os
from dataclasses import dataclass, field
from pathlib import Path

from .broker import Broker
from .fields import Fields
from .job import Job, read_job
from .jvm import Jvm
from .processes import Children, write_properties

REHEARSAL = "rehearsal"


@dataclass
class Stage:
    directory: Path
    children: Children
    jvm: Jvm
    broker: Broker
    # Starting every worker at once would only starve the broker.
    starting: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2 * (os.cpu_count() or 1)))

    def write_job(self, path: Path, job: Job, topic: str, group: str) -> Path:
        """Writes the file that the job's workers read."""
        client = job.client | {"bootstrap.servers": self.broker.address, "group.id": group}
        crashes = {f"crash_on.{id}": path.with_suffix(f".crashed-on-{id}").as_posix() for id in job.crash_on}
        settings = {"topic": topic, **job.handling, **crashes, **{f"client.{name}": client[name] for name in client}}
        return write_properties(path, settings)

    async def rehearse(self) -> None:
        """Has one consumer of each kind read a record, which also starts the broker's coordinators."""
        await self.broker.ask("create-topic", topic=REHEARSAL, partitions=1)
        await self.broker.send("java", REHEARSAL, "key", "value")
        files = []
        for protocol in "eager", "consumer", "share":
            table = {"from": REHEARSAL, "protocol": protocol, "start_from": "earliest", "work": 0}
            job = read_job(protocol, Fields("", table))
            await self.broker.ask("configure-group", group=protocol, settings=job.group_settings)
            files.append(
                self.write_job(self.directory / f"{REHEARSAL}-{protocol}.properties", job, REHEARSAL, protocol)
            )
        child = await self.children.start(self.jvm.rehearsal(files), self.directory / f"{REHEARSAL}.log")
        for _ in files:
            while not (await child.hear()).startswith("effect"):
                pass
        child.tell("stop")
        await child.ended()
        await self.jvm.share_classes()
