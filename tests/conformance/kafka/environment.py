"""What all scenarios share: the broker, the JVM's class archive, and a limit on processes starting at once."""

import asyncio
import os
from dataclasses import dataclass, field
from pathlib import Path

from .broker import Broker
from .fields import Fields
from .job import Job, read_job
from .jvm import Jvm
from .processes import Children, write_properties

WARM_UP = "warm-up"


@dataclass
class Environment:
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

    async def warm_up(self) -> None:
        """Has one consumer of each kind read a record, which also starts the broker's coordinators."""
        await self.broker.request("create-topic", topic=WARM_UP, partitions=1)
        await self.broker.send("java", WARM_UP, "key", "value")
        files = []
        for protocol in "eager", "consumer", "share":
            table = {"from": WARM_UP, "protocol": protocol, "start_from": "earliest", "work": 0}
            job = read_job(protocol, Fields("", table))
            await self.broker.request("configure-group", group=protocol, settings=job.group_settings)
            files.append(self.write_job(self.directory / f"{WARM_UP}-{protocol}.properties", job, WARM_UP, protocol))
        child = await self.children.start(self.jvm.warm_up(files), self.directory / f"{WARM_UP}.log")
        for _ in files:
            while not (await child.read_line()).startswith("effect"):
                pass
        child.write_line("stop")
        await child.ended()
        await self.jvm.share_classes()
