"""Diagnosis of JSON syntax errors, whose parser reports only the token that it expected."""

import json
import re

_CURLY_QUOTES = "“”„‟‘’«»"
_CURLY_QUOTE_CAUSE = 'JSON needs straight double quotes ("), not curly quotes'
_CONTEXT_LENGTH = 200
# Each pattern is matched at the start of the token that holds the error. {} is the matched text.
_CAUSES = [
    (re.compile(pattern), cause)
    for pattern, cause in (
        (f"[{_CURLY_QUOTES}]", _CURLY_QUOTE_CAUSE),
        ("'", 'JSON needs double quotes ("), not single quotes'),
        (r"[\d.]+ */ *[\d.]+", "JSON has no fractions. Write {} as a decimal number"),
        (r"[\d.]+\s*%", "JSON has no percentages. Write {} as a number from 0 to 1"),
        (r"-?\.\d+", "The number {} needs a 0 before its decimal point"),
        (r"-?\d+\.(?!\d)", "The number {} needs a digit after its decimal point"),
        (r"-?0\d[\d.]*", "The number {} has a leading 0, which JSON does not allow"),
        (r"\+[\d.]+", "The number {} has a plus sign, which JSON does not allow"),
        (r"[−–][\d.]+", "The number {} needs a hyphen (-) as its minus sign"),
        (r"[\d.]+ *[-+*] *[\d.]+", "JSON has no arithmetic. Write the result of {}"),
        (r"[-\d. ]*(?://|/\*|#)", "JSON allows no comments"),
        (r"(?:True|False|None|TRUE|FALSE|NULL)\b", "JSON has true, false and null, but not {}"),
        (r"\.\.\.|…", "An ellipsis ({}) stands where a value is expected"),
        ("`+", "The text is inside a Markdown code fence. Remove the lines with {}"),
        (r"=", 'A key is followed by ":", not by "="'),
        (r"[\d.]*;", 'Values are separated by ",", not by ";"'),
        (r"[()]", "A list is written in [ ], not in ( )"),
        (r"[^\W\d]\w*", "The text {} must be in double quotes"),
    )
]
_PARSER_MESSAGES = {
    "Invalid control character": "A closing quote is missing, or a string holds a line break or "
    "a tab, which are written \\n and \\t",
    "Invalid \\escape": "A backslash in a string must be doubled",
    "Unterminated string": "This string has no closing quote",
    "Extra data": "Text follows the model's closing bracket",
    "Expecting ',' delimiter": "A comma is missing before this, or a bracket does not match",
}


def describe_syntax_error(error: json.JSONDecodeError) -> str:
    """Return a message with the line, the column and the most probable cause of `error`."""
    return f"Line {error.lineno}, column {error.colno}: {_find_cause(error)}."


def _find_cause(error: json.JSONDecodeError) -> str:
    message = error.msg.removesuffix(" at").removesuffix(" starting")
    before = error.doc[max(error.pos - _CONTEXT_LENGTH, 0) : error.pos]
    after = error.doc[error.pos : error.pos + _CONTEXT_LENGTH]
    if not error.doc[error.pos :].strip():
        return "The file ends too soon"
    if message.startswith("Illegal trailing comma"):
        return "JSON allows no comma before a closing bracket"
    # A string that a curly quote closes continues to the next straight quote or line break.
    if re.search(rf'[{_CURLY_QUOTES}][\s,:\[\]{{}}\d.]*"?\Z', before):
        return _CURLY_QUOTE_CAUSE
    if message.startswith("Expecting"):
        if not after[0].isprintable():
            return f"The invisible character U+{ord(after[0]):04X} is not a space in JSON"
        # The parser has consumed the valid start of a number, such as the 1 of 1/5.
        number = re.search(r"-?\d[\d.]* ?\Z", before)
        is_continuation = number and (not before.endswith(" ") or after[0] in "+*/%")
        token = (number[0] if number and is_continuation else "") + after
        for pattern, cause in _CAUSES:
            if match := pattern.match(token):
                return cause.replace("{}", match[0][:40])
    return _PARSER_MESSAGES.get(message, message)
