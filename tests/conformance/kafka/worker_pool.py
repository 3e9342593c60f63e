"""A job's worker processes: those at work, and those started in advance to stand by."""

import asyncio
import sys
from collections.abc import Callable
from pathlib import Path

from .environment import Environment
from .fields import Unsupported
from .job import Job
from .processes import Child, Command

LIBRDKAFKA_WORKER = Path(__file__).with_name("librdkafka_worker.py")


class WorkerPool:
    def __init__(self, job: Job, tasks: asyncio.TaskGroup, log_event: Callable[[str, str], None]) -> None:
        self.job = job
        self.deliveries = 0
        self.effects: list[str] = []
        self._tasks, self._log_event = tasks, log_event
        self._standby: list[Child] = []
        self._running: dict[int, Child] = {}
        self._started: list[Child] = []
        self._restarts: list[asyncio.Task[None]] = []
        self._size = 0
        self._killed = False

    async def prestart(self, environment: Environment, settings: Path, number: int) -> None:
        python: Command = [sys.executable, LIBRDKAFKA_WORKER, settings]
        command = python if self.job.librdkafka else environment.jvm.worker(settings)
        async with environment.starting:
            child = await environment.children.start(command, settings.with_suffix(f".{number}.log"))
            line = await child.read_line()
            if line != "ready":
                raise RuntimeError(f"a worker said `{line}`: see {child.log}")
        self._standby.append(child)
        self._started.append(child)

    def grow_to(self, size: int) -> None:
        if size < self._size:
            raise Unsupported("workers can only be added")
        for worker in range(self._size + 1, size + 1):
            self._activate(worker)
        self._size = size

    def take_down(self, worker: int | None, *, crash: bool, length: float | None) -> None:
        """One worker, counted from 1, or else all of them. Each comes back after `length` seconds, if that is given."""
        for each in [worker] if worker else range(1, self._size + 1):
            if each not in self._running:
                raise Unsupported(f"{self.job.name}/{each} is down already")
            child = self._running.pop(each)
            self._log_event(f"{self.job.name}-{each}", "SIGKILL" if crash else "stop")
            if crash:
                child.kill()
            else:
                child.write_line("stop")
            if length is not None:
                self._restarts.append(self._tasks.create_task(self._replace(child, each, length)))

    def rewind(self, timestamp: int) -> None:
        if not self._running or len(self._running) < self._size:
            raise Unsupported("a job can rewind only while all its workers are up")
        for child in self._running.values():
            child.write_line(f"rewind {timestamp}")

    def kill_all(self) -> None:
        self._killed = True
        for pending in self._restarts:
            pending.cancel()
        for child in self._started:
            child.kill()

    def _activate(self, worker: int) -> None:
        child = self._running[worker] = self._standby.pop()
        member = f"{self.job.name}-{worker}"
        self._log_event(member, f"starts, logging to {child.log.name}")
        child.write_line(member)
        self._tasks.create_task(self._read_output(child, worker, member))

    async def _replace(self, child: Child, worker: int, delay: float) -> None:
        await asyncio.gather(asyncio.sleep(delay), child.ended())
        self._activate(worker)

    async def _read_output(self, child: Child, worker: int, member: str) -> None:
        async for line in child.lines():
            if self._killed:
                break
            self._log_event(member, line)
            match line.split():
                case ["delivery", _]:
                    self.deliveries += 1
                case ["effect", id]:
                    self.effects.append(id)
                case ["kill-me"]:
                    self.take_down(worker, crash=True, length=self.job.restart_after)
        await child.ended()
