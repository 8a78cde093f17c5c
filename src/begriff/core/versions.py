"""The version that each stored format carries."""

import json
from typing import Any

from begriff.core.errors import InputError


def refuse_newer(version: object, newest: int, file: object = None) -> None:
    if type(version) is int and version > newest:
        raise InputError(f"has version {version}, but this begriff reads only up to {newest}", file)


def versioned(text: str | bytes, format: str, newest: int, what: str) -> dict[str, Any]:
    """The fields of a JSON object that claims to be in this format, and no newer."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", "it is not JSON"), getattr(error, "lineno", None)
        raise InputError(f"is not {what}: {cause}", line=line) from None
    if not isinstance(fields, dict) or fields.get("format") != format:
        raise InputError(f'is not {what}: it lacks "format": "{format}"')
    refuse_newer(fields.get("version"), newest)
    if fields.get("version") not in range(1, newest + 1):
        raise InputError(f'is not {what}: it lacks "version": {newest}')
    return fields
