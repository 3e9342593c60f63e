"""Streams, rule by rule and at random."""

from random import Random

from ..calls import Message, Tree
from ..case import at_random, rule
from ..session import Session

MIB = 1024 * 1024
DAY = 86_400
SHARD_COUNTS = [1, 2, 3, 4, 5, 6, 7, 12, 31, 64, 100]
# The MD5 of the first lies in the lower half of the range, and that of the second in the upper.
LOW, HIGH = "a", "b"


def reader(start_from: str = "earliest", batch: int = 100, pushed: bool = True) -> Tree:
    """KIN-8: one that is pushed to is free of the five calls a second, which kinesalite does not enforce."""
    return {"from": "s", "start_from": start_from, "batch": batch, "enhanced_fan_out": pushed}


def stream(aws: Session, shards: int, **jobs: Tree) -> None:
    aws.given(kinesis={"s": {"shards": shards}}, job=jobs or {"app": reader()})


def streams_of_many_sizes(aws: Session) -> list[str]:
    streams = {f"of{shards}": {"shards": shards} for shards in SHARD_COUNTS}
    aws.given(kinesis=streams, job={"app": reader() | {"from": "of1"}})
    return list(streams)


@rule("KIN-1")
def a_key_goes_to_the_shard_that_holds_its_md5(aws: Session) -> None:
    keys = [*(f"user-{number}" for number in range(200)), "é", "注文", "🦀", " ", "k" * 256]
    for name in streams_of_many_sizes(aws):
        aws.write(name, *(Message("record", key=key) for key in keys))


@rule("KIN-2")
def the_ranges_of_a_new_stream_are_even_to_the_last_hash(aws: Session) -> None:
    for name, shards in zip(streams_of_many_sizes(aws), SHARD_COUNTS, strict=True):
        aws.locate_range_edges(name)
        aws.expect(sorted([*range(shards)] * 2))


@rule("KIN-3")
def a_shard_takes_a_thousand_records_a_second(aws: Session) -> None:
    stream(aws, 2)
    for _ in range(2):
        aws.write("s", *[LOW] * 500)
    aws.write("s", LOW, LOW, LOW, HIGH)
    # Two milliseconds have made room for two more.
    aws.expect_of_us_alone([0, 0, "throttled", 1])


@rule("KIN-4")
def a_record_may_be_a_mebibyte(aws: Session) -> None:
    stream(aws, 1)
    aws.write("s", Message("over", size=MIB + 1))
    aws.expect(["refused"])
    aws.write("s", Message("fits", size=MIB))
    aws.expect([0])


@rule("KIN-6")
def a_shard_keeps_its_order_and_its_repeats(aws: Session) -> None:
    stream(aws, 2)
    aws.write("s", *(Message(name, key=key) for name, key in [("x", LOW), ("y", HIGH), ("z", LOW), ("x", LOW)]))
    aws.read("app", 0)
    aws.expect(["x", "z", "x"])


@rule("KIN-7")
def a_record_stays_for_a_day_read_or_not(aws: Session) -> None:
    stream(aws, 1, first=reader(), second=reader(), third=reader())
    aws.write("s", "old")
    aws.wait(DAY - 2)
    aws.write("s", "new")
    for job in ("first", "second"):
        aws.read(job, 0)
        aws.expect(["old", "new"])
    aws.wait(3)
    aws.read("third", 0)
    aws.expect(["new"])


@rule("KIN-8")
def pollers_share_five_calls_a_second(aws: Session) -> None:
    stream(aws, 1, first=reader(batch=1, pushed=False), second=reader(batch=1, pushed=False))
    aws.write("s", *"abc")
    for job in ("first", "second") * 3:
        aws.read(job, 0)
    aws.expect_of_us_alone([])


@rule("KIN-9")
def a_reader_starts_at_the_oldest_record_or_after_the_newest(aws: Session) -> None:
    stream(aws, 1, oldest=reader("earliest"), newest=reader("latest"))
    aws.write("s", "before")
    aws.readable_shards("newest")
    aws.write("s", "after")
    aws.read("oldest", 0)
    aws.expect(["before", "after"])
    aws.read("newest", 0)
    aws.expect(["after"])


@rule("KIN-12")
def a_split_parent_keeps_its_records_and_ends(aws: Session) -> None:
    stream(aws, 1)
    aws.write("s", "old")
    aws.reshard("s", 2)
    aws.write("s", LOW, HIGH)
    aws.expect([1, 2])
    aws.readable_shards("app")
    aws.expect([0])
    aws.read("app", 0)
    aws.expect(["old"])
    aws.read("app", 0)
    aws.expect("ended")
    aws.readable_shards("app")
    aws.expect([1, 2])


@rule("KIN-12")
def a_merged_shard_has_both_parents(aws: Session) -> None:
    stream(aws, 4)
    aws.reshard("s", 2)
    aws.write("s", LOW, HIGH)
    aws.expect([4, 5])
    for ended, readable in [(0, [1, 2, 3]), (2, [1, 3]), (1, [3, 4])]:
        aws.read("app", ended)
        aws.readable_shards("app")
        aws.expect(readable)


@at_random("Kinesis", seeds=6, meeting={"a merge", "a split", "a shard's end", "a child's records"})
def a_stream_that_is_resharded(aws: Session, random: Random) -> None:
    """Only for powers of two do splits and merges give exactly the even ranges that we make."""
    shards = first_shards = random.choice([1, 2, 4])
    jobs = {"oldest": reader("earliest", random.randint(2, 6)), "newest": reader("latest")}
    stream(aws, shards, **jobs)
    for step, move in enumerate(random.choices(["write", "read", "reshard"], [6, 20, 1], k=60)):
        if move == "write":
            names = [f"m{step}-{nth}" for nth in range(random.randint(1, 8))]
            aws.write("s", *(Message(name, key=f"k{random.randrange(20)}") for name in names))
        elif move == "read":
            job = random.choice(list(jobs))
            shard = random.choice(aws.readable_shards(job))
            if (found := aws.read(job, shard)) == "ended":
                aws.met.add("a shard's end")
            elif found and shard >= first_shards:
                aws.met.add("a child's records")
        else:
            splits = shards == 1 or (shards < 4 and random.random() < 0.5)
            shards = shards * 2 if splits else shards // 2
            aws.reshard("s", shards)
            aws.met.add("a split" if splits else "a merge")
        aws.wait(1)
