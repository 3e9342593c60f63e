"""A scenario's streams in kinesalite, and the jobs that read them."""

import time
from collections.abc import Iterator
from typing import Any

from botocore.exceptions import ClientError

from .calls import Answer, Call, Message, Tree, name_in
from .emulators import Emulators

PATIENCE_SECONDS = 60


class KinesaliteSide:
    def __init__(self, emulators: Emulators, scenario: Tree, prefix: str) -> None:
        self._kinesis, self._prefix = emulators.kinesis, prefix
        self._jobs: Tree = scenario["job"]
        # For each job that has joined, each shard's iterator. A shard that has ended has None.
        self._iterators: dict[str, dict[int, str | None]] = {}
        self._shards: dict[str, list[Tree]] = {}
        for name, stream in scenario["kinesis"].items():
            self._change(name, "create_stream", ShardCount=stream["shards"])

    def answer(self, call: Call, _number: int) -> Answer:
        name = call["on"]
        match call["do"]:
            case "write":
                return self._write(name, call["messages"])
            case "locate":
                records = [{"Data": b"?", "PartitionKey": "?", "ExplicitHashKey": key} for key in call["hashes"]]
                return self._put(name, records)
            case "reshard":
                self._reshard(name, call["shards"])
                return "ok"
            case "readable":
                return list(self._readable(name))
            case "read":
                return self._read(name, call["shard"])
        raise ValueError(f"a stream cannot {call['do']}")

    def open_ranges(self, stream: str) -> dict[str, tuple[int, int]]:
        return {
            shard["ShardId"]: (
                int(shard["HashKeyRange"]["StartingHashKey"]),
                int(shard["HashKeyRange"]["EndingHashKey"]),
            )
            for shard in self._shards[stream]
            if "EndingSequenceNumber" not in shard["SequenceNumberRange"]
        }

    def _ask(self, stream: str, operation: str, **arguments: Any) -> Any:
        return getattr(self._kinesis, operation)(StreamName=f"{self._prefix}-{stream}", **arguments)

    def _change(self, stream: str, operation: str, **arguments: Any) -> None:
        self._ask(stream, operation, **arguments)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (state := self._ask(stream, "describe_stream")["StreamDescription"])["StreamStatus"] != "ACTIVE":
            if time.monotonic() > deadline:
                raise TimeoutError(f"kinesalite did not finish {operation}")
        self._shards[stream] = state["Shards"]

    def _write(self, stream: str, messages: list[Message]) -> list[int | str]:
        try:
            return self._put(stream, [{"Data": each.text, "PartitionKey": each.key or each.name} for each in messages])
        except ClientError as error:
            if error.response["Error"]["Code"] != "ValidationException":
                raise
            return ["refused"] * len(messages)

    def _put(self, stream: str, records: list[Any]) -> list[int | str]:
        results = self._ask(stream, "put_records", Records=records)["Records"]
        return ["throttled" if "ErrorCode" in result else _number(result["ShardId"]) for result in results]

    def _reshard(self, stream: str, shards: int) -> None:
        """kinesalite has no UpdateShardCount, so every shard is split in the middle, or every pair is merged."""
        ranges = self.open_ranges(stream)
        if shards == 2 * len(ranges):
            for shard, (first, last) in ranges.items():
                self._change(stream, "split_shard", ShardToSplit=shard, NewStartingHashKey=str((first + last + 1) // 2))
        elif 2 * shards == len(ranges):
            for left, right in zip(list(ranges)[::2], list(ranges)[1::2], strict=True):
                self._change(stream, "merge_shards", ShardToMerge=left, AdjacentShardToMerge=right)
        else:
            raise ValueError(f"{shards} is neither double nor half of {len(ranges)}")

    def _join(self, job: str) -> dict[int, str | None]:
        stream = self._jobs[job]["from"]
        skips_history = job not in self._iterators and self._jobs[job]["start_from"] == "latest"
        iterators = self._iterators.setdefault(job, {})
        for shard in self._shards[stream][len(iterators) :]:
            start = "LATEST" if skips_history else "TRIM_HORIZON"
            found = self._ask(stream, "get_shard_iterator", ShardId=shard["ShardId"], ShardIteratorType=start)
            iterators[_number(shard["ShardId"])] = found["ShardIterator"]
        return iterators

    def _readable(self, job: str) -> Iterator[int]:
        iterators = self._join(job)
        for number, shard in enumerate(self._shards[self._jobs[job]["from"]]):
            parents = [_number(shard[key]) for key in ("ParentShardId", "AdjacentParentShardId") if key in shard]
            if iterators[number] and not any(iterators[parent] for parent in parents):
                yield number

    def _read(self, job: str, shard: int) -> Answer:
        iterators = self._join(job)
        # KIN-8: one empty result does not mean that there is no more.
        for _ in range(2):
            found = self._kinesis.get_records(ShardIterator=iterators[shard], Limit=self._jobs[job]["batch"])
            iterators[shard] = found.get("NextShardIterator")
            if found["Records"]:
                return [name_in(record["Data"]) for record in found["Records"]]
            if not iterators[shard]:
                return "ended"
        return []


def _number(shard_id: str) -> int:
    return int(shard_id.removeprefix("shardId-"))
