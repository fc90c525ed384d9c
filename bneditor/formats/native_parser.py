"""Parsing and validation of the native JSON, with errors that name the location and the cause."""

import itertools
import json
import re
from typing import Any

import msgspec

from bneditor.errors import FileError, TooLargeError
from bneditor.formats import native_schema
from bneditor.formats.extent import check_named
from bneditor.formats.json_errors import describe_syntax_error
from bneditor.formats.native_schema import FORMAT, VERSION
from bneditor.model import limits
from bneditor.model.diagram import Layer, Look
from bneditor.model.lesson import Panel
from bneditor.model.network import first_repeat


def parse_file(data: bytes | str) -> native_schema.File:
    """Parse `data` and validate it against the schema. Raise `FileError` or `TooLargeError`."""
    return _validate(_parse(data))


def _parse(data: bytes | str) -> Any:
    named = itertools.count(1)

    def take(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if "name" in (fields := _without_repeats(pairs)):
            check_named(next(named))
        return fields

    comma_count = data.count(",") if isinstance(data, str) else data.count(b",")
    if comma_count > limits.JSON_VALUES:
        raise TooLargeError(f"The file has more values than the limit of {limits.JSON_VALUES:,}.")
    try:
        return json.loads(data, object_pairs_hook=take)
    except json.JSONDecodeError as error:
        raise FileError(describe_syntax_error(error)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line}: the text is not UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise FileError("The brackets are nested too deeply for a model.") from None
    except ValueError:
        raise FileError("A number has thousands of digits.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        place = f'Node "{fields["name"]}": ' if "name" in fields else ""
        raise FileError(f'{place}"{first_repeat(key for key, _ in pairs)}" is given twice.')
    return fields


def _validate(raw: Any) -> native_schema.File:
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise FileError(f'This is JSON, but not a model: it lacks "format": "{FORMAT}".')
    if isinstance(version := raw.get("version"), int) and version > VERSION:
        raise FileError(
            f"The file is in format version {version}, and this bneditor reads up to version "
            f"{VERSION}. Update bneditor to open it."
        )
    try:
        return msgspec.convert(raw, native_schema.File)
    except msgspec.ValidationError as error:
        raise FileError(_explain(str(error), raw)) from None
    except UnicodeEncodeError:
        raise FileError("A key holds an invalid Unicode escape.") from None


def _explain(message: str, raw: dict[str, Any]) -> str:
    """Restate a msgspec error with the node's name and row number in place of its path."""
    cause, _, path = message.replace("`", '"').partition(' - at "$')
    cause = cause.replace('"str"', "text in quotes").replace('"float"', "a number")
    cause = cause.replace('"array | null"', "a list in [ ]").replace('"array"', "a list in [ ]")
    cause = cause.replace(
        '"float | str | object"', 'a state in quotes, such as "true", or a number'
    )
    cause = re.sub(r'"[a-z |]* \| [a-z |]*"', lambda kinds: _in_words(kinds[0]), cause)
    cause = cause.replace('got "int"', "got a number")
    cause = cause.replace('Expected "int"', "Expected a whole number without a decimal point")
    if 'unknown field "variance"' in cause:
        cause += '. Give "sd", its square root'
    path = path.strip('."')
    for key, kind in (("layers", Layer), ("panel", Panel), ("look", Look)):
        if cause.startswith("Invalid enum value") and key in path:
            cause = f"{cause.removeprefix('Invalid enum value ')} is unknown. {kind.offer()[:-1]}"
    match = re.match(r"nodes\[(\d+)\]\.?(?:(?:table|gaussian)\[(\d+)\].*|(\w*).*)", path)
    if match and isinstance(nodes := raw.get("nodes"), list) and int(match[1]) < len(nodes):
        index, row, field = int(match[1]), match[2], match[3]
        node = nodes[index]
        name = node.get("name") if isinstance(node, dict) else None
        place = f'Node "{name}"' if isinstance(name, str) else f"Node {index + 1}"
        place += f", row {int(row) + 1}" if row else f', "{field}"' if field else ""
        return f"{place}: {cause}."
    if step := re.match(r"lesson\[(\d+)\]\.?(\w*)", path):
        return f"Step {int(step[1]) + 1}" + f', "{step[2]}"' * bool(step[2]) + f": {cause}."
    return f'In "{path}": {cause}.' if path else f"{cause}."


def _in_words(kinds: str) -> str:
    words = {"array": "a list", "object": "an object", "str": "text", "float": "a number"}
    return " or ".join(words[kind] for kind in kinds.strip('"').split(" | ") if kind in words)
