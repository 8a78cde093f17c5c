"""How people spell things in a table."""

import re
import unicodedata
from collections.abc import Sequence, Set
from typing import Any

from begriff.core.matrices import CROSSES, NO, TICKS, YES

# All in lower case.
MISSING = frozenset(
    {"", "?", "-", "–", "—", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# Alone, "f" or "t" may mean anything, so these count as yes and no only as a pair.
_PAIRS = {"t": "f", "ja": "nein", "wahr": "falsch", "oui": "non", "vrai": "faux", "+": "-"}
_YES = YES | TICKS | CROSSES | {"1,0", "1.00", "1,00"}
_NO = NO | {"0,0", "0.00", "0,00"}
ALL_YES = _YES | frozenset(_PAIRS)
ALL_NO = _NO | frozenset(_PAIRS.values())

# Terminal colours, control characters other than spaces, and marks of no width.
_INVISIBLE = r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]"
_PRINTABLE = bytes(range(ord(" "), ord("~") + 1))
_NUMBERING = re.compile(r"|unnamed: 0|index|no\.?|nr\.?|#")
_NAMING = re.compile(f"{_NUMBERING.pattern}|id|key|name|title|label|object")
_NUMBERED = "order|invoice|receipt|customer|client|account|serial|ticket|phone|item|product|part"
_IDENTIFYING = re.compile(
    rf"(?i:(.*[ _.-])?(id|key|uuid|sku|({_NUMBERED})[ _.-]?(no\.?|nr\.?|num|number)))"
    "|.*[a-z](Id|ID)"
)
_DIGITS = re.compile("([0-9]{1,18})")
_DATING = re.compile(r"(?i)(.*[ _-])?(date|datum|dob|born|when)|date[ _-].*")
# The usual answers of a survey, from low to high. Words that share a rung have | between them.
_LADDERS = [
    *(
        f"strongly {low}|very {low}|extremely {low}|completely {low}, {low}, "
        f"somewhat {low}, slightly {low}, "
        f"neutral|undecided|neither|neither {high} nor {low}|neither {low} nor {high}, "
        f"slightly {high}, somewhat {high}, {high}, strongly {high}|very {high}, "
        f"extremely {high}|completely {high}"
        for low, high in [
            ("disagree", "agree"),
            ("dissatisfied", "satisfied"),
            ("unlikely", "likely"),
            ("unimportant", "important"),
        ]
    ),
    "never, rarely|seldom, occasionally, sometimes, often|frequently, very often|usually, always",
    "never, yearly, monthly, weekly, daily",
    "very poor|very bad, poor|bad, fair|average|neutral, good, very good, excellent",
    "very low, low, medium|moderate, high, very high",
]
_RUNGS = [
    {word: rung for rung, words in enumerate(ladder.split(", ")) for word in words.split("|")}
    for ladder in _LADDERS
]


def tidy(text: str) -> str:
    """The text without stray spaces or line breaks, and with its accents composed."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", text))
    return " ".join(text.split())


def are_tidy(texts: Sequence[str]) -> bool:
    """A quick test of many texts at once, which may say no where `tidy` would change nothing."""
    joined = "|".join(["", *texts, ""])
    spaced = " " in joined and ("  " in joined or " |" in joined or "| " in joined)
    if joined.isascii():
        return not spaced and not joined.encode().translate(None, _PRINTABLE)
    return not spaced and joined.isprintable() and unicodedata.is_normalized("NFC", joined)


def ranked(answers: Sequence[str]) -> list[str] | None:
    """The answers from low to high, if they are rungs of one of the usual ladders.

    >>> ranked(["Agree", "Neutral", "Strongly disagree"])
    ['Strongly disagree', 'Neutral', 'Agree']
    """
    words = {answer.lower().removesuffix("."): answer for answer in answers[:10]}
    for rungs in _RUNGS:
        if words.keys() <= rungs.keys() and len({rungs[w] for w in words}) == len(answers) > 1:
            return [words[word] for word in sorted(words, key=rungs.__getitem__)]
    return None


def natural_order(text: str) -> tuple[list[Any], str]:
    """A sort key under which "9th" comes before "10th"."""
    runs: list[Any] = _DIGITS.split(text.casefold())
    runs[1::2] = map(int, runs[1::2])
    return runs, text


def are_marks(words: Set[str]) -> bool:
    """Are these lower-case words, the whole of a column's, its way to say yes and no?"""
    if any(words - (MISSING - {no}) == {yes, no} for yes, no in _PAIRS.items()):
        return True
    said = words - MISSING
    return said <= _YES | _NO and said != {"x", "y"}


def paired(words: Set[str]) -> set[str]:
    """Both words of each pair for yes and no, such as t and f, that is whole among these."""
    return {word for pair in _PAIRS.items() if words >= set(pair) for word in pair}


def is_naming(title: str) -> bool:
    """Does this title say that its column names the rows?"""
    return bool(_NAMING.fullmatch(title.lower()))


def is_numbering(title: str) -> bool:
    return bool(_NUMBERING.fullmatch(title.lower()))


def is_identifying(title: str) -> bool:
    """Does this title say that its column identifies something, as `customer_id` does?"""
    return bool(_IDENTIFYING.fullmatch(title))


def is_dating(title: str) -> bool:
    return bool(_DATING.fullmatch(title))


def can_name_rows(title: str, distinct: int, rows: int) -> bool:
    """A few repeats are allowed, and more if the title says that these are names."""
    return not title or distinct >= rows * (0.6 if is_naming(title) else 0.9)
