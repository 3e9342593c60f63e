"""Topics, rule by rule and at random."""

from random import Random

from ..calls import Message, Tree
from ..case import at_random, rule
from ..session import Session

KIB = 1024
COLOURS = ["red", "Red", "redder", "green", "tired"]


def subscribe(aws: Session, fifo: bool = False, **subscriptions: Tree) -> None:
    """Each subscriber is a queue of the topic's type."""
    queues = {name: {"fifo": fifo} for name in subscriptions}
    aws.given(sqs=queues, sns={"t": {"fifo": fifo, "subscriptions": subscriptions}})


def sift(aws: Session, policy: Tree, scope: str = "attributes", **messages: Tree) -> None:
    """Publishes the messages, and receives those that the policy lets through."""
    subscribe(aws, q={"filter": policy, "filter_scope": scope, "raw": True})
    aws.write("t", *(carrying(name, fields, scope) for name, fields in messages.items()))
    aws.receive("q")


def carrying(name: str, fields: Tree, scope: str) -> Message:
    return Message(name, body=fields) if scope == "body" else Message(name, attributes=fields)


@rule("SNS-1")
def each_subscription_gets_its_own_copy_and_no_history(aws: Session) -> None:
    subscribe(aws, early={"created_at": 5}, late={"created_at": 15, "raw": True})
    for name in "abc":
        aws.write("t", name)
        aws.expect(["ok"])
        aws.wait(10)
    receipts = aws.receive("early")
    aws.expect(["b#1", "c#1"])
    aws.delete(receipts[-1])
    aws.receive("late")
    aws.expect(["c#1"])


@rule("SNS-3")
def a_message_may_be_256_kibibytes(aws: Session) -> None:
    subscribe(aws, q={"raw": True})
    aws.write("t", Message("fits", size=256 * KIB), Message("over", size=256 * KIB + 1))
    aws.expect(["ok", "refused"])


@rule("SNS-5")
def only_raw_delivery_stops_at_ten_attributes(aws: Session) -> None:
    subscribe(aws, wrapped={}, raw={"raw": True})
    aws.write("t", *(Message(f"m{size}", attributes={f"a{nth}": "x" for nth in range(size)}) for size in (10, 11)))
    aws.receive("wrapped")
    aws.expect(["m10#1", "m11#1"])
    aws.receive("raw")
    aws.expect_of_us_alone(["m10#1"])


@rule("SNS-8")
def a_fifo_topic_drops_a_repeat_even_for_a_standard_queue(aws: Session) -> None:
    aws.given(sqs={"q": {}}, sns={"t": {"fifo": True, "subscriptions": {"q": {"raw": True}}}})
    aws.write("t", "a", Message("b", dedup_id="a"))
    aws.receive("q")
    aws.expect_of_us_alone(["a#1"])


@rule("SNS-9")
def groups_and_dedup_ids_pass_to_a_fifo_queue(aws: Session) -> None:
    subscribe(aws, fifo=True, q={"raw": True})
    aws.write("t", Message("a1", key="a"), Message("a2", key="a"), Message("b1", key="b"))
    aws.write("q", Message("c1", key="c", dedup_id="a1"))
    aws.receive("q", most=1)
    aws.receive("q")
    aws.expect(["b1#1"])


@rule("SNS-11")
def every_key_must_match_through_any_of_its_values(aws: Session) -> None:
    policy = {"colour": ["red", "green"], "size": [{"anything-but": ["small"]}]}
    fits = {"colour": "green", "size": "large", "other": "ignored"}
    sift(aws, policy, a=fits, b=fits | {"colour": "Red"}, c=fits | {"size": "small"}, d={"colour": "red"})
    aws.expect(["a#1"])


@rule("SNS-12")
def a_body_policy_may_nest(aws: Session) -> None:
    sift(aws, {"item": {"colour": ["red"]}}, "body", a={"item": {"colour": "red"}}, b={"colour": "red"})
    aws.expect(["a#1"])


@rule("SNS-13")
def a_numeric_range_keeps_to_its_bounds(aws: Session) -> None:
    sift(aws, {"n": [{"numeric": [">", 0, "<=", 5]}]}, a={"n": 0}, b={"n": 0.5}, c={"n": 5}, d={"n": 5.5})
    aws.expect(["b#1", "c#1"])


@rule("SNS-13")
def case_is_ignored_in_the_policy_too(aws: Session) -> None:
    sift(aws, {"colour": [{"equals-ignore-case": "RED"}]}, a={"colour": "Red"})
    aws.expect_of_us_alone(["a#1"])


@rule("SNS-14")
def an_array_matches_if_an_element_does(aws: Session) -> None:
    sift(aws, {"tags": ["red"]}, a={"tags": ["green", "red"]}, b={"tags": ["green"]})
    aws.expect(["a#1"])


@rule("SNS-14")
def one_unlisted_element_gets_past_anything_but(aws: Session) -> None:
    sift(aws, {"tags": [{"anything-but": ["red"]}]}, a={"tags": ["green", "red"]}, b={"tags": ["red"]})
    aws.expect_of_us_alone(["a#1"])


@rule("SNS-15")
def exists_asks_for_a_key_or_for_its_absence(aws: Session) -> None:
    sift(aws, {"x": [{"exists": True}], "y": [{"exists": False}]}, a={"x": 1}, b={"x": 1, "y": 1}, c={"z": 1})
    aws.expect(["a#1"])


@rule("SNS-15")
def a_message_without_attributes_fails_even_exists_false(aws: Session) -> None:
    sift(aws, {"x": [{"exists": False}]}, a={})
    aws.expect_of_us_alone([])


@rule("SNS-16")
def one_alternative_and_every_sibling_must_match(aws: Session) -> None:
    policy = {"x": [1], "$or": [{"y": [1]}, {"z": [1]}]}
    sift(aws, policy, a={"x": 1, "y": 1}, b={"x": 1, "z": 1}, c={"x": 1}, d={"y": 1, "z": 1})
    aws.expect(["a#1", "b#1"])


def simple_policy(random: Random) -> Tree:
    """Only operators that moto gets right, on plain values."""
    colour, price = random.choice(COLOURS), random.randint(0, 4)
    colours: list[object] = [
        colour,
        {"prefix": colour[:3]},
        {"suffix": colour[-3:]},
        {"equals-ignore-case": colour.lower()},
        {"anything-but": random.sample(COLOURS, 2)},
        {"anything-but": {"prefix": colour[:2]}},
    ]
    prices: list[object] = [
        price,
        {"numeric": [random.choice(["<", "<=", "=", ">=", ">"]), price]},
        {"numeric": [random.choice([">", ">="]), price, random.choice(["<", "<="]), price + 2]},
    ]
    policy = {
        "colour": random.sample(colours, random.randint(1, 2)),
        "price": random.sample(prices, random.randint(1, 2)),
        "gift": [{"exists": random.random() < 0.5}],
    }
    return {key: policy[key] for key in random.sample(list(policy), random.randint(1, 2))}


@at_random("SNS", seeds=10, meeting={"a filter that passes some messages", "a late subscription"})
def a_topic_with_filters(aws: Session, random: Random) -> None:
    fifo, count = random.random() < 0.3, 10
    subscriptions: dict[str, Tree] = {
        f"q{nth}": {
            "filter": simple_policy(random),
            "filter_scope": random.choice(["attributes", "body"]),
            "created_at": random.choice([0, 0, 0, 4]),
            "raw": True,
        }
        for nth in range(6)
    }
    subscribe(aws, fifo, **subscriptions)

    def fields() -> Tree:
        """SNS-15: never none."""
        some = {"colour": random.choice(COLOURS), "price": random.randint(0, 5), "gift": "yes"}
        return dict(random.sample(list(some.items()), random.randint(1, 3)))

    for nth in range(count):
        aws.write("t", Message(f"m{nth}", attributes=fields(), body=fields()))
        aws.wait(1)
    for queue, settings in subscriptions.items():
        if 0 < len(aws.receive(queue)) < count:
            aws.met.add("a late subscription" if settings["created_at"] else "a filter that passes some messages")
