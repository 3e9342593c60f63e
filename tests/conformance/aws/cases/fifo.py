"""FIFO queues, rule by rule."""

from ..calls import Message
from ..case import rule
from ..session import Session
from .sqs import one_in_flight


def fill(aws: Session, names: str, **settings: object) -> None:
    """A message's group is its first letter."""
    aws.given(sqs={"q": {"fifo": True, **settings}, "dead": {"fifo": True}})
    aws.write("q", *(Message(name, key=name[0]) for name in names.split()))


@rule("FIFO-1")
def a_group_comes_in_the_order_sent(aws: Session) -> None:
    fill(aws, "a3 a1 a2")
    aws.receive("q")
    aws.expect(["a3#1", "a1#1", "a2#1"])


@rule("FIFO-2")
def a_repeat_is_dropped_for_five_minutes_and_does_not_restart_them(aws: Session) -> None:
    fill(aws, "a1")
    aws.wait(299)
    aws.write("q", Message("a2", key="a", dedup_id="a1"))
    aws.expect(["ok"])
    aws.wait(1)
    aws.write("q", Message("a3", key="a", dedup_id="a1"))
    aws.receive("q")
    aws.expect(["a1#1", "a3#1"])


@rule("FIFO-2")
def the_window_outlives_a_delete(aws: Session) -> None:
    aws.delete(one_in_flight(aws, fifo=True))
    aws.write("q", "a")
    aws.receive("q")
    aws.expect_of_us_alone([])


@rule("FIFO-4")
def equal_ids_collide_across_groups(aws: Session) -> None:
    fill(aws, "a1")
    aws.write("q", Message("b1", key="b", dedup_id="a1"))
    aws.receive("q")
    aws.expect(["a1#1"])


@rule("FIFO-5")
def a_group_is_closed_until_all_of_its_batch_is_deleted(aws: Session) -> None:
    fill(aws, "a1 a2 a3 b1")
    first, second = aws.receive("q", most=2)
    aws.delete(first)
    aws.receive("q")
    aws.expect(["b1#1"])
    aws.delete(second)
    aws.receive("q")
    aws.expect(["a3#1"])


@rule("FIFO-6")
def a_receive_tops_up_from_other_groups(aws: Session) -> None:
    fill(aws, "a1 a2 b1 b2")
    aws.receive("q", most=3)
    aws.expect(["a1#1", "a2#1", "b1#1"])


@rule("FIFO-6")
def a_receive_drains_one_group_first(aws: Session) -> None:
    fill(aws, "a1 b1 a2 a3")
    aws.receive("q")
    aws.expect_of_us_alone(["a1#1", "a2#1", "a3#1", "b1#1"])


def extend_one_of_three(aws: Session, nth: int) -> None:
    fill(aws, "a1 a2 a3")
    aws.hide(aws.receive("q")[nth], 100)
    aws.wait(30)
    aws.receive("q")


@rule("FIFO-7")
def a_hidden_head_holds_back_its_group(aws: Session) -> None:
    extend_one_of_three(aws, 0)
    aws.expect([])


@rule("FIFO-7")
def a_group_yields_up_to_its_first_hidden_message(aws: Session) -> None:
    extend_one_of_three(aws, 2)
    aws.expect_of_us_alone(["a1#2", "a2#2"])


@rule("FIFO-8")
def a_timed_out_message_comes_before_the_rest_of_its_group(aws: Session) -> None:
    fill(aws, "a1 a2")
    aws.receive("q", most=1)
    aws.wait(30)
    aws.receive("q")
    aws.expect(["a1#2", "a2#1"])


@rule("FIFO-8")
def a_timed_out_batch_returns_in_order(aws: Session) -> None:
    fill(aws, "a1 a2")
    aws.receive("q")
    aws.wait(30)
    aws.receive("q")
    aws.expect_of_us_alone(["a1#2", "a2#2"])


@rule("FIFO-9")
def a_timely_heartbeat_keeps_a_delete_good(aws: Session) -> None:
    receipt = one_in_flight(aws, fifo=True)
    aws.wait(29)
    aws.heartbeat(receipt)
    aws.wait(29)
    aws.delete(receipt)
    aws.count("q")
    aws.expect(0)


@rule("FIFO-9")
def a_late_delete_fails(aws: Session) -> None:
    receipt = one_in_flight(aws, fifo=True)
    aws.wait(30)
    aws.delete(receipt)
    aws.expect_of_us_alone("refused")
    aws.receive("q")
    aws.expect_of_us_alone(["a#2"])


@rule("FIFO-11")
def a_dead_letter_frees_its_group(aws: Session) -> None:
    fill(aws, "a1 a2", dead_letter="dead", max_receives=1)
    aws.receive("q", most=1)
    aws.wait(30)
    aws.receive("q")
    aws.expect(["a2#1"])
    aws.receive("dead")
    aws.expect(["a1#2"])


@rule("FIFO-11")
def a_dead_letters_age_restarts(aws: Session) -> None:
    one_in_flight(aws, fifo=True, dead_letter="dead", max_receives=1)
    aws.wait(100)
    aws.receive("q")
    aws.wait(100)
    aws.receive("dead")
    aws.expect_of_us_alone(["a#2"])
