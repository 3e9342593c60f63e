"""The queue workload in SimPy. It counts each message's effects, and keeps no causes, bill or digest."""

import json
import random
from collections.abc import Generator
from typing import Any

import simpy

MESSAGES = 1_000_000
WORKERS = 4
CRASH_RATE = 0.01
# These four are in milliseconds.
EVERY = 10
WORK = 20
RESTART_AFTER = 100
VISIBILITY_TIMEOUT = 30_000

Process = Generator[simpy.Event, Any, None]


def main() -> None:
    clock = simpy.Environment()
    visible = simpy.Store(clock)
    rng = random.Random(1)
    effects = [0] * MESSAGES
    deleted = [False] * MESSAGES

    def produce() -> Process:
        for message in range(MESSAGES):
            visible.put(message)
            yield clock.timeout(EVERY)

    # A callback on a timeout is SimPy's cheapest timer: a process for each lease would flatter us.
    def end_lease(timer: Any) -> None:
        if not deleted[timer.value]:
            visible.put(timer.value)

    def work() -> Process:
        while True:
            message = yield visible.get()
            clock.timeout(VISIBILITY_TIMEOUT, message).callbacks.append(end_lease)
            yield clock.timeout(WORK)
            effects[message] += 1
            if rng.random() < CRASH_RATE:
                yield clock.timeout(RESTART_AFTER)
            else:
                deleted[message] = True

    clock.process(produce())
    for _ in range(WORKERS):
        clock.process(work())
    clock.run()
    print(json.dumps({"once": effects.count(1), "duplicated": sum(count > 1 for count in effects)}))


if __name__ == "__main__":
    main()
