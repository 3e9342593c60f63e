"""What both sides are asked, in the form that `crates/core/examples/probe.rs` reads."""

import json
from dataclasses import dataclass, field
from typing import Any

Tree = dict[str, Any]
# `at` (milliseconds), `do` (a verb), `on` (a broker, or a job that reads a stream) and the verb's arguments.
Call = dict[str, Any]
Answer = str | int | list[Any]


@dataclass(frozen=True)
class Message:
    name: str
    # The FIFO group or partition key. Like the deduplication id, it is the name unless it is given.
    key: str = ""
    dedup_id: str = ""
    attributes: Tree = field(default_factory=dict)
    body: Tree = field(default_factory=dict)
    size: int = 200

    @property
    def text(self) -> str:
        """The body, which names the message, as JSON of its full size."""
        return json.dumps({"name": self.name, **self.body}).ljust(self.size)


def name_in(text: str | bytes) -> str:
    body = json.loads(text)
    return name_in(body["Message"]) if body.get("Type") == "Notification" else str(body["name"])
