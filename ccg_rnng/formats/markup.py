"""What the two XML formats share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any
from xml.parsers import expat

from ccg_rnng.ccg.category import Category
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.attributes import read_attributes, write_attributes
from ccg_rnng.formats.nodes import Lines, read_category
from ccg_rnng.formats.words import escape_quoted, unescape
from ccg_rnng.morphology import lemma_of, tag_of
from ccg_rnng.tree import Tree

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# ccg2lambda's converter garbles the comma's category, and its templates have come to expect that.
JIGG_COMMA = "=true,"


@dataclass(slots=True)
class Element:
    name: str
    attributes: dict[str, str]
    file: str
    line: int
    children: list["Element"] = field(default_factory=list)

    def __getitem__(self, attribute: str) -> str:
        if not self.attributes.get(attribute):
            raise self.error(f"has no {attribute} attribute")
        return self.attributes[attribute]

    def either(self, attribute: str, other: str) -> str:
        """The name of an attribute that has two, as this element has it."""
        return other if other in self.attributes and attribute not in self.attributes else attribute

    def error(self, fault: str) -> CcgRnngError:
        return CcgRnngError(f"this <{self.name}> {fault}", self.file, self.line)

    def named(self, name: str) -> list["Element"]:
        return [child for child in self.children if child.name == name]

    def category(self, attribute: str) -> Category:
        text = self.attributes.get("exact") or self[attribute]
        return read_category("," if text == JIGG_COMMA else text, self.file, self.line)

    def word_notes(self, lemma: str) -> dict[str, Any]:
        left_out = self.attributes.get("guessed", "").split()
        given = {name: value for name, value in self.attributes.items() if name not in left_out}
        return read_attributes(given, lemma)

    def sentence_notes(self) -> dict[str, Any]:
        given = self.attributes
        notes: dict[str, Any] = {
            key: unescape(given[key]) for key in ("id", "status") if key in given
        }
        if "sentence" in given:  # depccg numbers a sentence's parses with `id`
            if (rank := notes.get("id", "")).isdecimal() and len(rank) < 10:
                notes["rank"] = int(rank)
            notes["id"] = unescape(given["sentence"])
        return {**notes, "line": self.line}

    def score_notes(self) -> dict[str, float]:
        try:
            return {"log_prob": float(self["score"])} if "score" in self.attributes else {}
        except ValueError:
            raise self.error("has a score that is not a number") from None


def elements(lines: Lines, file: str, *wanted: str) -> Iterator[Element]:
    """Each element with a wanted name, as soon as it is whole."""
    open_elements: list[Element] = []
    whole: list[Element] = []
    line = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        if open_elements or name in wanted:
            open_elements.append(Element(name, attributes, file, line))

    def end(name: str) -> None:
        if open_elements:
            element = open_elements.pop()
            (open_elements[-1].children if open_elements else whole).append(element)

    def refuse_entity(*_: object) -> None:
        raise CcgRnngError("XML that declares entities is not read", file, line)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = refuse_entity
    try:
        for line, text in lines:  # noqa: B007
            parser.Parse(text.lstrip())  # nothing, not even space, may precede the declaration
            yield from whole
            whole.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise CcgRnngError(f"broken XML: {expat.ErrorString(error.code)}", file, line) from error
    yield from whole


def tag(name: str, attributes: Mapping[str, object], close: bool = True) -> str:
    pairs = (
        f' {key}="{escape(str(value))}"' for key, value in attributes.items() if value is not None
    )
    return f"<{name}{''.join(pairs)}{'/' * close}>\n"


def sentence_attributes(tree: Tree[Any]) -> dict[str, object]:
    return {
        key: escape_quoted(str(tree.notes[key])) for key in ("id", "status") if key in tree.notes
    }


def word_attributes(leaf: Tree[Category], position: int, lemma: str) -> dict[str, object]:
    """With a tag and a lemma always, because ccg2lambda names its predicates after them."""
    attributes: dict[str, object] = {**write_attributes(leaf, lemma)}
    guesses = {}
    if lemma not in attributes:
        guesses[lemma] = escape_quoted(lemma_of(leaf, position == 0))
    if "pos" not in attributes:
        guesses["pos"] = tag_of(leaf, position == 0)
    return {**guesses, **attributes, "guessed": " ".join(guesses) or None}


def as_candc(category: Category) -> tuple[Category, Category | None]:
    r"""C&C's `X\X` for CCGbank's `X[conj]`, and the exact category if that differs."""
    if not category.conj:
        return category, None
    conjunct = category.with_conj(False)
    return conjunct // conjunct, category
