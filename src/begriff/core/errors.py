"""The errors that begriff raises, and the notices that it gives."""

import importlib
import logging
import sys
from types import ModuleType


class Error(Exception):
    """The root of every error that begriff raises."""


class InputError(Error, ValueError):
    """A file, a table, a name or an argument is wrong. Says where, if known, and why."""

    def __init__(self, cause: str, file: object = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = None if file is None else str(file)
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class TooLarge(Error):
    """A result would not fit in memory. `min_support` is a threshold that would, if known."""

    def __init__(self, message: str, min_support: int | None = None) -> None:
        super().__init__(message)
        self.min_support = min_support


def expect(given: object, kind: type, makers: str) -> None:
    """Refuse an argument of the wrong kind, and name the functions that make the right one."""
    if not isinstance(given, kind):
        needed, found = kind.__name__, type(given).__name__
        raise InputError(f"a {needed} is needed, not a {found}; {makers} make one")


def notice(text: str) -> None:
    """Tell the user of a decision made for them: one plain line on standard error by default."""
    logging.getLogger("begriff").warning(text)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library that only an extra installs, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        from importlib.metadata import requires
        from importlib.util import find_spec

        # Naming the libraries works however begriff itself was installed.
        listed = (line.partition(";") for line in requires("begriff") or [])
        needed = " ".join(f'"{name.strip()}"' for name, _, marker in listed if extra in marker)
        install = "{} -m pip install" if find_spec("pip") else "uv pip install --python {}"
        raise Error(
            f"this needs {error.name}, from begriff's '{extra}' extra; "
            f"run: {install.format(sys.executable)} {needed}"
        ) from error
