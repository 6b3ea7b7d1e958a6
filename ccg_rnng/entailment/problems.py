"""Entailment problems, from FraCaS's XML, SICK's table or JSON lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath, display_name, read_lines

ENTAILMENT, CONTRADICTION, NEUTRAL = ANSWERS = "entailment", "contradiction", "neutral"

_LABELS: dict[str, str | None] = {
    **{answer: answer for answer in ANSWERS},
    **{"yes": ENTAILMENT, "no": CONTRADICTION, "unknown": NEUTRAL},
    **dict.fromkeys(["undef", "-", ""]),
}
_SICK_IDS, _SICK_SENTENCES = "pair_id", ("sentence_a", "sentence_b")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_SICK_LABELS = ("entailment_judgment", "entailment_label")


class Problem(NamedTuple):
    premises: tuple[str, ...]
    hypothesis: str
    id: str = "1"
    label: str | None = None
    """The right answer, if it is known."""
    section: str | None = None


def read_problems(path: FilePath) -> list[Problem]:
    """The format is told from the file's first character."""
    lines, file = list(read_lines(path)), display_name(path)
    first = next((line.lstrip()[0] for line in lines if line.strip()), None)
    if first is None:
        raise CcgRnngError("there are no problems here", file)
    reader = {"<": _fracas, "{": _json_lines}.get(first, _sick)
    return list(reader(lines, file))


def _label(text: Any, file: str, line: int | None = None) -> str | None:
    key = "" if text is None else str(text).strip().lower()
    if key not in _LABELS:
        raise CcgRnngError(f"the label {text!r} is not one of {', '.join(ANSWERS)}", file, line)
    return _LABELS[key]


def _json_lines(lines: Iterable[str], file: str) -> Iterator[Problem]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise CcgRnngError(f"this line is not JSON: {error}", file, number) from None
        fields = record if isinstance(record, dict) else {}
        premises, hypothesis = (
            fields.get("premises", fields.get("premise")),
            fields.get("hypothesis"),
        )
        premises = [premises] if isinstance(premises, str) else premises
        if not isinstance(premises, list) or not all(
            isinstance(each, str) for each in [*premises, hypothesis]
        ):
            cause = "a problem needs 'premises', a list of sentences, and a 'hypothesis'"
            raise CcgRnngError(cause, file, number)
        label = _label(fields.get("label"), file, number)
        problem = Problem(tuple(premises), str(hypothesis), str(fields.get("id", number)), label)
        if any(map(_SURROGATE.search, (*problem.premises, problem.hypothesis, problem.id))):
            raise CcgRnngError("this line escapes half of a surrogate pair", file, number)
        yield problem


def _sick(lines: list[str], file: str) -> Iterator[Problem]:
    rows = ((n, line.rstrip("\r\n").split("\t")) for n, line in enumerate(lines, 1) if line.strip())
    header = [name.strip().lower() for name in next(rows)[1]]
    if not set(_SICK_SENTENCES) <= set(header):
        raise CcgRnngError(
            "expected FraCaS's XML, JSON lines, or a table with tabs between its columns, "
            "two of which are sentence_A and sentence_B",
            file,
        )
    for number, row in rows:
        if len(row) != len(header):
            cause = f"this row has {len(row)} columns, and the header {len(header)}"
            raise CcgRnngError(cause, file, number)
        cells = dict(zip(header, row, strict=True))
        premise, hypothesis = (cells[name] for name in _SICK_SENTENCES)
        label = _label(
            next((cells[name] for name in _SICK_LABELS if name in cells), None), file, number
        )
        yield Problem((premise,), hypothesis, cells.get(_SICK_IDS, str(number)), label)


def _fracas(lines: Iterable[str], file: str) -> Iterator[Problem]:
    try:
        root = ElementTree.fromstring("".join(lines).lstrip())
    except ElementTree.ParseError as error:
        raise CcgRnngError(f"this is not XML: {error}", file) from None
    if root.find(".//problem") is None:
        raise CcgRnngError("this XML has no <problem>", file)

    def text(element: ElementTree.Element | None) -> str:
        return "" if element is None else " ".join("".join(element.itertext()).split())

    section, number = None, 0
    for element in root.iter():
        if element.tag == "comment" and element.get("class") == "section":
            section = text(element).capitalize()
        elif element.tag == "problem":
            number += 1
            premises, label = (
                tuple(map(text, element.findall("p"))),
                _label(element.get("fracas_answer"), file),
            )
            yield Problem(
                premises, text(element.find("h")), element.get("id", str(number)), label, section
            )
