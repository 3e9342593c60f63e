"""Importing a module registers its cases."""

from ..case import CASES
from . import fifo, kinesis, queue_walks, sns, sqs

__all__ = ["CASES", "fifo", "kinesis", "queue_walks", "sns", "sqs"]
