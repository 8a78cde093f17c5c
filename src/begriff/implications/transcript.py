"""The record of an exploration: where it began, and each answer. As a file, it is JSON."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from begriff.core.context import Context
from begriff.core.errors import InputError
from begriff.core.files import PathLike
from begriff.core.versions import versioned
from begriff.implications.coding import spelled
from begriff.implications.implications import Implications
from begriff.implications.syntax import Implication

FORMAT, VERSION = "begriff-exploration", 1


class Counterexample(NamedTuple):
    """An object that has `attributes`, may have the `unknown` ones, and lacks the rest."""

    name: str
    attributes: tuple[str, ...]
    unknown: tuple[str, ...] = ()


class Answer(NamedTuple):
    """A question of an exploration, and what the expert said."""

    question: Implication
    counterexample: Counterexample | None
    """None if the question was confirmed."""


def head(start: Context, background: Implications) -> bytes:
    def in_order(names: tuple[str, ...]) -> tuple[str, ...]:
        positions = start.attribute_positions(names)
        positions.sort()
        return start.attribute_names.at(positions)

    fields = {
        "format": FORMAT,
        "version": VERSION,
        "attributes": start.attributes,
        "objects": dict(
            zip(start.objects, spelled(start.attribute_names, start.rows), strict=True)
        ),
        "background": [
            {"premise": in_order(rule.premise), "conclusion": in_order(rule.conclusion)}
            for rule in background
        ],
    }
    return b"{\n" + b",\n".join(_json(key) + b": " + _json(value) for key, value in fields.items())


def line(answer: Answer) -> bytes:
    example = answer.counterexample and answer.counterexample._asdict()
    return _json({**answer.question._asdict(), "counterexample": example})


def joined(head: bytes, lines: list[bytes]) -> bytes:
    return head + b',\n"answers": [\n' + b",\n".join(lines) + b"\n]}\n"


def read(path: PathLike) -> tuple[Context, Implications, list[Answer]]:
    try:
        return parse(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None


def parse(text: str | bytes) -> tuple[Context, Implications, list[Answer]]:
    fields = versioned(text, FORMAT, VERSION, "a saved exploration")
    try:
        start = Context.from_sets(dict(fields["objects"]), list(fields["attributes"]))
        background = Implications(map(_rule, fields["background"]), start.attributes)
        return start, background, list(map(_answer, fields["answers"]))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the saved exploration is damaged ({error!r})") from None


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _rule(fields: dict[str, Any]) -> Implication:
    return Implication(tuple(fields["premise"]), tuple(fields["conclusion"]))


def _answer(fields: dict[str, Any]) -> Answer:
    question, example = _rule(fields)._replace(support=fields["support"]), fields["counterexample"]
    if example is None:
        return Answer(question, None)
    has, unknown = tuple(example["attributes"]), tuple(example["unknown"])
    return Answer(question, Counterexample(str(example["name"]), has, unknown))
