"""Starts moto and kinesalite on loopback, each with a clock that only the test moves."""

import logging
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import boto3
from botocore.config import Config
from moto.moto_server.threaded_moto_server import ThreadedMotoServer

HOST = "127.0.0.1"
EPOCH = datetime(1970, 1, 1)
START_MS = 1_700_000_000_000


class Emulators:
    def __init__(self, moto_port: int, kinesalite: subprocess.Popen[str]) -> None:
        self._kinesalite = kinesalite
        self.now_ms = START_MS
        self.sqs = _client("sqs", moto_port)
        self.sns = _client("sns", moto_port)
        self.kinesis = _client("kinesis", self._read_number())
        self.kinesis.meta.events.register("before-send", self._set_kinesalite_clock)

    def utcnow(self) -> datetime:
        return EPOCH + timedelta(milliseconds=self.now_ms)

    def _set_kinesalite_clock(self, **_: object) -> None:
        print(self.now_ms, file=self._kinesalite.stdin, flush=True)
        self._read_number()

    def _read_number(self) -> int:
        line = self._kinesalite.stdout.readline() if self._kinesalite.stdout else ""
        if not line:
            raise RuntimeError("kinesalite has stopped")
        return int(line)


@contextmanager
def started(kinesalite_directory: Path) -> Iterator[Emulators]:
    _hide_real_accounts()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with ExitStack() as stack:
        command = ["node", str(Path(__file__).with_name("kinesalite.js")), str(kinesalite_directory)]
        kinesalite = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        moto = ThreadedMotoServer(HOST, port=0, verbose=False)
        moto.start()
        stack.callback(moto.stop)
        emulators = Emulators(moto.get_host_and_port()[1], kinesalite)
        stack.enter_context(patch("moto.core.utils.utcnow", emulators.utcnow))
        yield emulators


def _hide_real_accounts() -> None:
    for name in [name for name in os.environ if name.startswith(("AWS_", "MOTO_"))]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="dummy",
        AWS_SECRET_ACCESS_KEY="dummy",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    )


def _client(service: str, port: int) -> Any:
    config = Config(region_name="us-east-1", retries={"total_max_attempts": 1}, proxies={})
    return boto3.client(service, endpoint_url=f"http://{HOST}:{port}", config=config)
