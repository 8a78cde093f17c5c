"""What kind of thing a column holds."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

import numpy as np

from begriff.core.arrays import Bools, Floats
from begriff.scaling.caching import cached
from begriff.scaling.column import Column
from begriff.scaling.cuts import Spread
from begriff.scaling.domains import measures, observed
from begriff.scaling.lists import separator_of
from begriff.scaling.words import (
    MISSING,
    are_marks,
    can_name_rows,
    is_dating,
    is_identifying,
    is_naming,
    natural_order,
    ranked,
)

Kind = Literal["empty", "yes/no", "number", "date", "string"]

FEW_NUMBERS = 10
MOST_CATEGORIES = 200
_SAMPLE = 500
_CODE = re.compile("0[0-9]+|[0-9]{16,}")
_VERSION = re.compile(r"([0-9]{1,9})(?:\.(0|[1-9][0-9]{0,8}))?")
_DIGIT = re.compile(r"\d")
_PADDED = re.compile(r".*[.,][0-9]*[1-9]0+")
_PADDED_LINE = re.compile(r"[.,][0-9]*[1-9]0+\n")
_MOST_SPELLINGS = 2000


def _are_marks(texts: Iterable[str]) -> bool:
    return are_marks({text.lower().removesuffix(".") for text in texts})


def _distinct(values: Floats) -> int:
    return len(Spread.of(values).values)


class Profile:
    """Most questions are settled on a sample, so that a long column is parsed only one way."""

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached
    def present(self) -> Bools:
        return ~self.column.missing(MISSING)

    @cached
    def cells(self) -> int:
        """How many are not missing."""
        return self.column.cells.height - int(self.column.counts[~self.present].sum())

    @cached
    def _sample(self) -> Column:
        column, count = self.column, np.count_nonzero(self.present)
        step = count // _SAMPLE + 1
        if count < column.cells.size:
            chosen = np.flatnonzero(self.present)[::step].copy()
        elif step > 1:
            chosen = np.arange(0, count, step)
        else:
            return column
        return Column(column.name, column.cells.take(chosen), column.conventions)

    @cached
    def kind(self) -> Kind:
        column = self.column
        if column.cells.holds == "booleans":
            return "yes/no"
        if not self.cells:
            return "empty"
        if column.cells.holds == "dates":
            return "date"
        sample = self._sample
        texts = set(sample.text.tolist())
        may_be_marks = len(texts) <= 2 or (len(texts) <= 100 and _are_marks(texts))
        if may_be_marks and _are_marks(self.words):
            return "yes/no"
        if is_dating(column.name) and not np.isnan(sample.as_dates.days).any():
            return "date"
        # Leading zeros, and more digits than a float holds, are the marks of a code.
        if any(map(_CODE.fullmatch, texts)) or 2 * len([*filter(_DIGIT.search, texts)]) < len(
            texts
        ):
            return "string"
        if self._mostly(sample.as_numbers.values):
            fits = self._fits(column.as_numbers.values)
            return "number" if fits and not self.version else "string"
        if self._mostly(sample.as_dates.days):
            return "date" if self._fits(column.as_dates.days) else "string"
        return "string"

    @cached
    def words(self) -> set[str]:
        """The distinct values in lower case, for a column that has few."""
        return set(map(str.lower, self.column.text.tolist()))

    @cached
    def separator(self) -> str | None:
        return separator_of(set(self._sample.text.tolist())) if self.kind == "string" else None

    @cached
    def categories(self) -> list[str]:
        """The text values, in an order that does not depend on the rows'."""
        column = self.column
        found = observed(column, self.present)
        # Among codes such as EU and AS, NA is one more.
        are_codes = len(found) > 2 and all(len(code) == 2 and code.isupper() for code in found)
        # So is Na among symbols such as Cl and K.
        are_symbols = all(len(s) <= 2 and s.istitle() for s in found) and any(s[1:] for s in found)
        meant = ["NA"] * are_codes + ["Na"] * (are_symbols and "No" not in found)
        found += [word for word in meant if word in column.text]
        return ranked(found) or sorted(found, key=natural_order)

    @cached
    def _spellings(self) -> Counter[str]:
        """How many cells have each text, if one is padded and there are not too many to tell."""
        column, found = self.column, Counter[str]()
        if column.cells.size <= _MOST_SPELLINGS and column.cells.holds != "numbers":
            texts, counts = column.text[self.present].tolist(), column.counts[self.present]
            if _PADDED_LINE.search("\n".join([*texts, ""])):
                for text, count in zip(texts, counts.tolist(), strict=True):
                    found[text] += count
        return found

    @cached
    def version(self) -> str | None:
        """A value such as 3.10, if the others show that it comes after 3.9 and is not 3.1."""
        spellings = self._spellings
        padded = sorted(filter(_PADDED.fullmatch, spellings))
        # Among many measurements, a single 3.10 is a slip.
        frequent = len(spellings) <= FEW_NUMBERS or sum(map(spellings.__getitem__, padded)) > 1
        if not padded or not frequent or len(spellings) > MOST_CATEGORIES:
            return None
        if not all(map(_VERSION.fullmatch, spellings)):
            return None
        pairs = {t: (int(m[1]), int(m[2] or 0)) for t in spellings if (m := _VERSION.fullmatch(t))}
        seen = set(pairs.values())
        # With a fixed number of decimals there would be no 3.9, but 3.90.
        if not any(0 < minor < 10 for _, minor in seen):
            return None
        counted_up_to = (
            (major, minor - 1) in seen or (minor == 10 and (major, 1) in seen)
            for major, minor in map(pairs.__getitem__, padded)
        )
        return padded[0] if all(counted_up_to) else None

    @property
    def twin(self) -> str | None:
        """A value such as 2.50, if the column also has 2.5."""
        padded = filter(_PADDED.fullmatch, self._spellings)
        return min((text for text in padded if text.rstrip("0") in self._spellings), default=None)

    def _mostly(self, read: Floats) -> bool:
        """Could most of the sample's cells be read?"""
        counts = self._sample.counts
        return bool(2 * counts[np.isnan(read)].sum() < counts.sum())

    def _fits(self, read: Floats) -> bool:
        """Is what cannot be read just dirt? In 2, 3, 4, "5 or more", it is a category."""
        dirt = self.column.counts[self.present & np.isnan(read)].sum()
        return bool(not dirt or (dirt <= self.cells / 4 and not self._few(_distinct(read) + 1)))

    def _few(self, distinct: int) -> bool:
        return distinct <= 4 or distinct <= min(FEW_NUMBERS, self.cells / 2)

    @cached
    def distinct(self) -> int:
        if self.kind == "number" or self.kind == "date":
            return _distinct(measures(self.column, self.kind)[self.present])
        column = self.column
        if column.codes is not None and column.text is column.cells.values:
            return int(np.count_nonzero(self.present))
        return len(set(column.text[self.present].tolist()))

    @property
    def has_few_values(self) -> bool:
        sample = self._sample
        read = sample.as_dates.days if self.kind == "date" else sample.as_numbers.values
        return _distinct(read) <= FEW_NUMBERS and self._few(self.distinct)

    @cached
    def is_prose(self) -> bool:
        if self.kind != "string":
            return False
        spaces = [text.count(" ") for text in self._sample.text.tolist()]
        return bool(np.average(spaces, weights=self._sample.counts) >= 5)

    @property
    def is_categorical(self) -> bool:
        if len(set(self._sample.text.tolist())) > MOST_CATEGORIES:
            return False
        repeats = self.distinct <= min(MOST_CATEGORIES, self.cells / 2)
        return repeats or (self.distinct <= 2 * FEW_NUMBERS and not self.is_prose)

    @cached
    def _is_whole(self) -> bool:
        return self.kind == "number" and not np.nansum(self.column.numbers % 1)

    @property
    def is_identifier(self) -> bool:
        """Numbers that stand for things, and so have no order worth cutting."""
        return is_identifying(self.column.name) and self._is_whole

    @property
    def counts_up(self) -> bool:
        column = self.column
        if column.cells.size < column.cells.height or self.kind != "number":
            return False
        numbers = column.as_numbers.values
        return bool(numbers[0] % 1 == 0 and (np.diff(numbers) == 1).all())

    def claim_to_name_rows(self, is_first: bool) -> int:
        """How surely this column names the rows: 0 if it does not."""
        title, rows = self.column.name, self.column.cells.height
        titled = is_naming(title) or is_identifying(title)
        if not title or (title == "object" and is_first and not rows):
            return 0 if (self.column.text == "").any() else 4
        # These two are settled without reading the cells.
        is_measured = self.column.cells.holds not in ("text", "decimals")
        if not can_name_rows(title, self.column.cells.size, rows) or (
            is_measured and not (titled or is_first)
        ):
            return 0
        if self.kind == "string" or (titled and self.kind != "yes/no" and self._is_whole):
            if self.separator or (self.is_prose and not (titled or is_first)):
                return 0
            # Further right, a few rows of distinct text are more likely a category.
            enough = titled or is_first or rows > FEW_NUMBERS
            # One name may look like a gap: Nan is a person, and NA is Namibia.
            gaps = self.column.text_at(np.flatnonzero(~self.present)[:1])
            all_named = rows - self.cells <= sum(gap in ("NA", "Na", "Nan", "Null") for gap in gaps)
            distinct = self.distinct + len(gaps)
            if enough and all_named and can_name_rows(title, distinct, rows):
                return 1 + 2 * is_first + titled
        elif is_first and rows > 4:
            return int(self.counts_up)
        return 0
