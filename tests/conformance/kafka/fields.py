"""Reads a scenario's tables so that a field which the runner would ignore is refused."""

import re
from typing import Any

SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
BYTES = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


class Unsupported(Exception):
    pass


class Fields:
    def __init__(self, path: str, table: dict[str, Any]) -> None:
        self._path = path
        self._unread = dict(table)

    def has(self, name: str) -> bool:
        return name in self._unread

    def take(self, name: str, default: Any = None) -> Any:
        if default is None and not self.has(name):
            raise Unsupported(f"{self._path}{name} is needed")
        return self._unread.pop(name, default)

    def choice(self, name: str, *allowed: str) -> str:
        """The first is the default."""
        value: str = self.take(name, allowed[0])
        self.require(value in allowed, name, f"only as {', '.join(allowed)}")
        return value

    def names(self, name: str) -> list[str]:
        value = self.take(name, [])
        self.require(isinstance(value, str | list), name, "only as a list")
        return [value] if isinstance(value, str) else list(value)

    def seconds(self, name: str, default: str | None = None) -> float:
        value = self.take(name, default)
        return value if isinstance(value, int | float) else self._amount(name, value, SECONDS)

    def size(self, name: str, default: str | None = None) -> int:
        return int(self._amount(name, self.take(name, default), BYTES))

    def table(self, name: str) -> "Fields":
        return Fields(f"{self._path}{name}.", self.take(name, {}))

    def tables(self, name: str) -> dict[str, "Fields"]:
        outer = self.table(name)
        return {key: outer.table(key) for key in outer.unread()}

    def unread(self) -> list[str]:
        return list(self._unread)

    def require(self, holds: bool, name: str, condition: str) -> None:
        if not holds:
            raise Unsupported(f"{self._path}{name} is supported {condition}")

    def finish(self) -> None:
        if self._unread:
            raise Unsupported(", ".join(self._path + name for name in self._unread) + ": not supported here")

    def _amount(self, name: str, text: object, units: dict[str, Any]) -> float:
        part = rf"(\d+(?:\.\d+)?)({'|'.join(units)})"
        self.require(bool(re.fullmatch(f"(?:{part})+", str(text))), name, f"only as a number of {', '.join(units)}")
        return float(sum(float(number) * units[unit] for number, unit in re.findall(part, str(text))))
