"""Compiles the Java programs and says how to start them."""

import os
from pathlib import Path
from zipfile import ZipFile

from .processes import Children, Command

SOURCES = Path(__file__).with_name("java")
# Dozens of JVMs share the machine, and none runs long enough to gain from the optimising compiler.
LOW_OVERHEAD = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
# Standard output is for talking to the driver.
LOGGING = ["-Xlog:disable", "-Xlog:all=warning:stderr", "-Dorg.slf4j.simpleLogger.showDateTime=true"]


class Jvm:
    def __init__(self, jars: Path, directory: Path, children: Children) -> None:
        self._directory, self._children = directory, children
        self._libraries = sorted(jars.glob("*.jar"))
        self._own_jar = directory / "conformance.jar"
        self._class_list = directory / "worker.classlist"
        self._archive = directory / "worker.jsa"

    async def compile(self) -> None:
        classes = self._directory / "classes"
        options = [f"-J{option}" for option in LOW_OVERHEAD] + ["-proc:none", "-cp", _joined(self._libraries)]
        await self._children.run(["javac", *options, "-d", classes, *SOURCES.glob("*.java")], self._log())
        # Only classes in a jar can go in a shared archive.
        with ZipFile(self._own_jar, "w") as jar:
            for file in classes.iterdir():
                jar.write(file, file.name)

    def server(self, program: str, argument: str | Path) -> Command:
        class_path = _joined([self._own_jar, *self._libraries])
        return ["java", *LOW_OVERHEAD, *LOGGING, "-Xms256m", "-Xmx1g", "-cp", class_path, program, argument]

    def warm_up(self, jobs: list[Path]) -> Command:
        return [*self._client(), f"-XX:DumpLoadedClassList={self._class_list}", "WarmUp", *jobs]

    async def share_classes(self) -> None:
        """Archives what the warm-up loaded, so that each worker need not parse and verify it again."""
        files = [f"-XX:SharedClassListFile={self._class_list}", f"-XX:SharedArchiveFile={self._archive}"]
        await self._children.run([*self._client(), "-Xshare:dump", *files], self._log())

    def worker(self, job: Path) -> Command:
        return [*self._client(), "-Xms16m", "-Xmx64m", f"-XX:SharedArchiveFile={self._archive}", "Worker", job]

    def _client(self) -> Command:
        needed = [jar for jar in self._libraries if jar.name.startswith(("kafka-clients", "slf4j"))]
        return ["java", *LOW_OVERHEAD, *LOGGING, "-cp", _joined([self._own_jar, *needed])]

    def _log(self) -> Path:
        return self._directory / "java.log"


def _joined(jars: list[Path]) -> str:
    return os.pathsep.join(map(str, jars))
