"""Standard queues, rule by rule."""

from ..calls import Message
from ..case import rule
from ..session import Receipt, Session

MIB = 1024 * 1024
HOUR = 3600


def one_in_flight(aws: Session, **settings: object) -> Receipt:
    aws.given(sqs={"q": settings, "dead": {"fifo": settings.get("fifo", False), "retention": 120}})
    aws.write("q", "a")
    [receipt] = aws.receive("q")
    return receipt


def expect_return_after(aws: Session, seconds: int, delivery: str) -> None:
    aws.wait(seconds - 1)
    aws.receive("q")
    aws.expect([])
    aws.wait(1)
    aws.receive("q")
    aws.expect([delivery])


@rule("SQS-1")
def by_default_a_lease_is_30_seconds_and_retention_4_days(aws: Session) -> None:
    one_in_flight(aws)
    expect_return_after(aws, 30, "a#2")
    aws.wait(96 * HOUR - 31)
    aws.receive("q", seconds=0)
    aws.expect(["a#3"])
    aws.wait(1)
    aws.receive("q")
    aws.expect([])


@rule("SQS-1")
def a_message_may_be_a_mebibyte(aws: Session) -> None:
    aws.given(sqs={"q": {}})
    aws.write("q", Message("fits", size=MIB), Message("over", size=MIB + 1))
    aws.expect(["ok", "refused"])


@rule("SQS-3")
def a_receive_takes_up_to_its_limit_and_removes_nothing(aws: Session) -> None:
    aws.given(sqs={"q": {}})
    aws.write("q", *"abcde")
    aws.receive("q", most=3)
    aws.expect(["a#1", "b#1", "c#1"])
    aws.receive("q", most=3)
    aws.expect(["d#1", "e#1"])
    aws.count("q")
    aws.expect(5)


@rule("SQS-4")
def the_lease_starts_at_the_receive_and_the_call_may_set_it(aws: Session) -> None:
    aws.given(sqs={"q": {"visibility_timeout": 10}})
    aws.write("q", "a")
    aws.wait(100)
    aws.receive("q", seconds=50)
    expect_return_after(aws, 50, "a#2")
    expect_return_after(aws, 10, "a#3")


@rule("SQS-5")
def a_change_replaces_the_deadline_for_that_receive_only(aws: Session) -> None:
    receipt = one_in_flight(aws)
    aws.wait(10)
    aws.hide(receipt, 5)
    expect_return_after(aws, 5, "a#2")
    expect_return_after(aws, 30, "a#3")


@rule("SQS-5")
def a_heartbeat_starts_the_lease_again(aws: Session) -> None:
    receipt = one_in_flight(aws)
    aws.wait(20)
    aws.heartbeat(receipt)
    expect_return_after(aws, 30, "a#2")


@rule("SQS-6")
def a_heartbeat_may_not_reach_past_twelve_hours(aws: Session) -> None:
    receipt = one_in_flight(aws, visibility_timeout=7 * HOUR)
    aws.wait(5 * HOUR - 1)
    aws.heartbeat(receipt)
    aws.expect("ok")
    aws.wait(1)
    aws.heartbeat(receipt)
    aws.expect("refused")


@rule("SQS-6")
def the_twelve_hours_count_from_the_receive(aws: Session) -> None:
    one_in_flight(aws)
    aws.wait(13 * HOUR)
    [receipt] = aws.receive("q")
    aws.heartbeat(receipt)
    aws.expect_of_us_alone("ok")


@rule("SQS-7")
def an_expired_receipt_works_until_the_next_receive(aws: Session) -> None:
    receipt = one_in_flight(aws)
    aws.wait(40)
    aws.hide(receipt, 10)
    aws.receive("q")
    aws.expect([])
    aws.wait(40)
    aws.delete(receipt)
    aws.count("q")
    aws.expect(0)


@rule("SQS-8")
def by_default_a_superseded_delete_removes_the_message(aws: Session) -> None:
    receipt = one_in_flight(aws)
    expect_return_after(aws, 30, "a#2")
    aws.delete(receipt)
    aws.count("q")
    aws.expect(0)


@rule("SQS-8")
def a_superseded_receipt_cannot_change_visibility(aws: Session) -> None:
    """The model's choice: no source says what AWS does."""
    receipt = one_in_flight(aws)
    expect_return_after(aws, 30, "a#2")
    aws.hide(receipt, 100)
    aws.expect_of_us_alone("refused")


@rule("SQS-8")
def a_delete_that_comes_after_dead_lettering_is_no_error(aws: Session) -> None:
    """The model's choice, likewise."""
    receipt = one_in_flight(aws, dead_letter="dead", max_receives=1)
    aws.wait(30)
    aws.receive("q")
    aws.delete(receipt)
    aws.expect_of_us_alone("ok")
    aws.count("dead")
    aws.expect(1)


@rule("SQS-9")
def a_deleted_message_can_be_deleted_again_but_not_hidden(aws: Session) -> None:
    receipt = one_in_flight(aws)
    aws.delete(receipt)
    aws.delete(receipt)
    aws.expect("ok")
    aws.hide(receipt, 10)
    aws.expect("refused")


@rule("SQS-12")
def a_delay_hides_a_message_from_its_send(aws: Session) -> None:
    aws.given(sqs={"q": {"delay": 45}})
    aws.write("q", "a")
    expect_return_after(aws, 45, "a#1")


@rule("SQS-13")
def a_message_that_expires_in_flight_does_not_return(aws: Session) -> None:
    one_in_flight(aws, retention=60, visibility_timeout=90)
    aws.wait(90)
    aws.receive("q")
    aws.expect([])


@rule("SQS-13")
def an_expired_message_is_not_dead_lettered(aws: Session) -> None:
    one_in_flight(aws, retention=60, dead_letter="dead", max_receives=1)
    aws.wait(60)
    aws.receive("q")
    aws.count("dead")
    aws.expect_of_us_alone(0)


@rule("SQS-13")
def an_expired_message_is_gone_and_in_nobodys_way(aws: Session) -> None:
    one_in_flight(aws, retention=60)
    aws.wait(60)
    aws.count("q")
    aws.expect_of_us_alone(0)
    aws.write("q", "b")
    aws.receive("q")
    aws.expect_of_us_alone(["b#1"])


@rule("SQS-14")
def the_receive_after_the_last_moves_the_message(aws: Session) -> None:
    one_in_flight(aws, dead_letter="dead", max_receives=2)
    expect_return_after(aws, 30, "a#2")
    aws.wait(40)
    aws.count("dead")
    aws.expect(0)
    aws.receive("q")
    aws.expect([])
    aws.count("dead")
    aws.expect(1)


@rule("SQS-15")
def a_dead_letters_receive_count_carries_on(aws: Session) -> None:
    one_in_flight(aws, dead_letter="dead", max_receives=1)
    aws.wait(30)
    aws.receive("q")
    aws.receive("dead")
    aws.expect(["a#2"])


@rule("SQS-16")
def a_dead_letter_keeps_its_age(aws: Session) -> None:
    one_in_flight(aws, dead_letter="dead", max_receives=1)
    aws.wait(119)
    aws.receive("q")
    aws.receive("dead", seconds=0)
    aws.expect(["a#2"])
    aws.wait(1)
    aws.receive("dead")
    aws.expect([])
