"""Starts programs that talk in lines, and sees that none outlives the run."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

Command = Sequence[str | Path]


class Child:
    def __init__(self, process: asyncio.subprocess.Process, log: Path) -> None:
        self._process = process
        self.log = log
        self.killed = False

    def write_line(self, line: str) -> None:
        assert self._process.stdin
        self._process.stdin.write(f"{line}\n".encode())

    async def read_line(self) -> str:
        async for line in self.lines():
            return line
        raise RuntimeError(f"a process ended early: see {self.log}")

    async def lines(self) -> AsyncIterator[str]:
        assert self._process.stdout
        async for line in self._process.stdout:
            yield line.decode().strip()

    def kill(self) -> None:
        """SIGKILL."""
        self.killed = True
        with suppress(ProcessLookupError):
            self._process.kill()

    async def ended(self) -> None:
        if await self._process.wait() != 0 and not self.killed:
            raise RuntimeError(f"a process failed: see {self.log}")


class Children:
    def __init__(self) -> None:
        self._all: list[Child] = []

    async def start(self, command: Command, log: Path) -> Child:
        pipe = asyncio.subprocess.PIPE
        with log.open("a") as errors:
            # Linux may share the processor out by session. In one, they would all queue for a single share of it.
            process = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True
            )
        child = Child(process, log)
        self._all.append(child)
        return child

    async def run(self, command: Command, log: Path) -> None:
        child = await self.start(command, log)
        with log.open("a") as output:
            output.writelines([f"{line}\n" async for line in child.lines()])
        await child.ended()

    async def aclose(self) -> None:
        for child in self._all:
            child.kill()
        for child in self._all:
            await child.ended()


def write_properties(path: Path, settings: Mapping[str, object]) -> Path:
    path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    return path
