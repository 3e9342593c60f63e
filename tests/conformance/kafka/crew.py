"""A job's worker processes: those at work, and those that wait at the gate to take a seat."""

import asyncio
import sys
from collections.abc import Callable
from pathlib import Path

from .fields import Unplayable
from .job import Job
from .processes import Child, Command
from .stage import Stage

LIBRDKAFKA_WORKER = Path(__file__).with_name("librdkafka_worker.py")


class Crew:
    def __init__(self, job: Job, tasks: asyncio.TaskGroup, note: Callable[[str, str], None]) -> None:
        self.job = job
        self.deliveries = 0
        self.effects: list[str] = []
        self._tasks, self._note = tasks, note
        self._at_gate: list[Child] = []
        self._seats: dict[int, Child] = {}
        self._recruits: list[Child] = []
        self._returns: list[asyncio.Task[None]] = []
        self._size = 0
        self._dismissed = False

    async def recruit(self, stage: Stage, settings: Path, life: int) -> None:
        python: Command = [sys.executable, LIBRDKAFKA_WORKER, settings]
        command = python if self.job.librdkafka else stage.jvm.worker(settings)
        async with stage.starting:
            child = await stage.children.start(command, settings.with_suffix(f".{life}.log"))
            if (line := await child.hear()) != "ready":
                raise RuntimeError(f"a worker said `{line}`: see {child.log}")
        self._at_gate.append(child)
        self._recruits.append(child)

    def grow_to(self, size: int) -> None:
        if size < self._size:
            raise Unplayable("workers can only be added")
        for seat in range(self._size + 1, size + 1):
            self._seat(seat)
        self._size = size

    def take_down(self, seat: int | None, crash: bool, length: float | None) -> None:
        for each in [seat] if seat else range(1, self._size + 1):
            if each not in self._seats:
                raise Unplayable(f"{self.job.name}/{each} is down already")
            child = self._seats.pop(each)
            self._note(f"{self.job.name}-{each}", "SIGKILL" if crash else "stop")
            if crash:
                child.kill()
            else:
                child.tell("stop")
            if length is not None:
                self._returns.append(self._tasks.create_task(self._replace(child, each, length)))

    def rewind(self, timestamp: int) -> None:
        if not self._seats or len(self._seats) < self._size:
            raise Unplayable("a job can rewind only while all its workers are up")
        for child in self._seats.values():
            child.tell(f"rewind {timestamp}")

    def dismiss(self) -> None:
        self._dismissed = True
        for pending in self._returns:
            pending.cancel()
        for child in self._recruits:
            child.kill()

    def _seat(self, seat: int) -> None:
        child = self._seats[seat] = self._at_gate.pop()
        member = f"{self.job.name}-{seat}"
        self._note(member, f"starts, logging to {child.log.name}")
        child.tell(member)
        self._tasks.create_task(self._follow(child, seat, member))

    async def _replace(self, child: Child, seat: int, delay: float) -> None:
        await asyncio.gather(asyncio.sleep(delay), child.ended())
        self._seat(seat)

    async def _follow(self, child: Child, seat: int, member: str) -> None:
        async for line in child.lines():
            if self._dismissed:
                break
            self._note(member, line)
            match line.split():
                case ["delivery", _]:
                    self.deliveries += 1
                case ["effect", id]:
                    self.effects.append(id)
                case ["kill-me"]:
                    self.take_down(seat, True, self.job.restart_after)
        await child.ended()
