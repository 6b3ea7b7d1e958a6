"""Reading a lexicon in NLTK's notation, by `grammar/lexicon.lark`."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partialmethod
from typing import Any, NamedTuple

from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.ccg.variables import replaced, with_variables
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.logic.notation import about, escaped_variables
from ccg_rnng.syntax import NotationError, parser_for

_ESCAPED = re.compile(r"\\([#: >\\])")
_TO_ESCAPE = re.compile(r"[# ]|(?<=[-=])>|:(?=[:-])|\\(?=[#: >\\]|$)")
# NLTK allows a modality's sign twice, and a comma with no feature beside it.
_IDLE = re.compile(r"(?<=[/\\]\.)\.|(?<=[/\\],),|\[,+\]|(?<=[\[,]),|,(?=,*\])")
_EXPECTED = {
    "_ARROW": "'=>' and a category",
    "CATEGORY": "a category",
    "NAME": "the name of a primitive category",
    "MEANING": "a meaning between { and }, or the end of the line",
    "WORD": "a word",
}


class Entry(NamedTuple):
    """One way to use a word: its category, and perhaps a lambda term as text."""

    category: Category
    meaning: str | None = None

    def __str__(self) -> str:
        return f"{self.category} {{{self.meaning}}}" if self.meaning else str(self.category)


class LexiconError(CcgRnngError):
    """A mistake in a lexicon. It prints as `file:line:column: cause`."""

    column = 1

    def __str__(self) -> str:
        if self.file is None:
            return f"line {self.line}, column {self.column}: {self.cause}"
        return f"{self.file}:{self.line}:{self.column}: {self.cause}"


def escape_word(word: str) -> str:
    return _TO_ESCAPE.sub(r"\\\g<0>", word)


class LexiconFile:
    """The `primitives` that a text declares, its `families` and its `entries`."""

    def __init__(self, text: str) -> None:
        self.primitives: list[Category] = []
        self.entries: dict[str, list[Entry]] = {}
        self.families: dict[Category, Entry] = {}
        self._spellings: dict[str, str] = {}
        self._categories: dict[str, Category] = {}
        for kind, tokens in _lines(text):
            if kind == "primitives":
                atoms = filter(None, map(self._declare, tokens))
                self.primitives += (atom for atom in atoms if not atom.is_variable)
            elif kind == "family":
                entry = self._entry(*tokens[1:])
                if (name := self._declare(tokens[0])) and not name.is_variable:
                    self.families[name] = entry
            else:
                word, (category, meaning) = _ESCAPED.sub(r"\1", tokens[0]), self._entry(*tokens[1:])
                entry = Entry(category, meaning and about(meaning, word))
                self.entries.setdefault(word, []).append(entry)

    def _declare(self, name: Any) -> Atom | None:
        atom, spelling = None, name.partition("[")[0]
        with suppress(NotationError):
            atom = Category.parse(name)
        if not isinstance(atom, Atom) or "_" in spelling:
            _note(name, f"passed over '{name}', which cannot name a primitive or a family")
            return None
        with _placed(name):
            if self._spellings.setdefault(atom.name, spelling) != spelling:
                raise CcgRnngError(f"{name} and {self._spellings[atom.name]} are both {atom.name}")
        self._categories.clear()
        return atom

    def _entry(self, written: Any, braces: Any = None) -> Entry:
        text = _IDLE.sub(lambda idle: " " * len(idle[0]), written)  # columns stay as they are
        with _placed(written):
            if text not in self._categories:
                self._categories[text] = self._category(text, written)
            category, family = self._categories[text], self.families.get(Category.parse(text))
        if braces is None:
            return Entry(category, family and family.meaning)
        meaning, _, rest = braces[1:].partition("}")
        if rest.strip():
            _note(braces, f"passed over {rest.strip()!r}, which follows the meaning")
        with _placed(braces, 1):
            if names := escaped_variables(meaning):
                _note(
                    braces,
                    f"a binder reaches only the next term, which leaves {', '.join(names)} free: "
                    r"put its whole scope in brackets, as in \x.(owl(x) & old(x))",
                )
        return Entry(category, meaning.strip())

    def _category(self, written: str, token: Any) -> Category:
        """With families spelled out. A letter that is not declared is a variable."""
        declared = frozenset(self._spellings)
        category = Category.parse(written)
        families: dict[Category, Category] = {}
        for atom in with_variables(category, declared, times=1).atoms:
            if family := self.families.get(atom) or self.families.get(Atom(atom.name)):
                families[atom] = family.category
                if atom.features and atom not in self.families:
                    _note(token, f"passed over the features of {atom}, as {atom.name} is a family")
            is_known = atom.name in declared or atom.is_variable or not atom.name[0].isalpha()
            if self.primitives and not is_known:
                alike = [name for name in self._spellings if name.lower() == atom.name.lower()]
                hint = f"did you mean {alike[0]}?" if alike else "primitives go on the ':-' line"
                raise _about(
                    written, atom, f"is neither a primitive nor a family defined above: {hint}"
                )
        category = replaced(category, families)
        general = with_variables(category, declared, times=1 if self.primitives else 2)
        return category if general is with_variables(category, declared) else general


def _note(token: Any, text: str) -> None:
    logging.getLogger(__name__).warning("lexicon line %d: %s", token.line, text)


def _about(written: str, atom: Atom, fault: str) -> NotationError:
    error = NotationError(f"{atom.name} {fault}")
    found = re.search(rf"\b{re.escape(atom.name)}\b", written)
    error.position = found.start() if found else 0
    return error


@contextmanager
def _placed(token: Any, offset: int = 0) -> Iterator[None]:
    """Give an error the line and column that it has in the whole text."""
    try:
        yield
    except CcgRnngError as error:
        within = error.position if isinstance(error, NotationError) else 0
        cause = re.sub(r" at column \d+$", "", error.cause)
        raise _error(cause, token.line, token.column + offset + within) from None


def _error(cause: str, line: int, column: int) -> LexiconError:
    error = LexiconError(cause, line=line)
    error.column = column
    return error


def _lines(text: str) -> list[tuple[str, list[Any]]]:
    from lark import UnexpectedInput  # slow to import

    text = "\n".join(text.removeprefix("\ufeff").splitlines()) + "\n"
    try:
        return list(parser_for("lexicon", _Builder).parse(text))
    except UnexpectedInput as error:
        allowed = getattr(error, "expected", None) or getattr(error, "allowed", ())
        wanted = next((_EXPECTED[key] for key in _EXPECTED if key in allowed), "the line to end")
        raise _error(f"expected {wanted}", error.line, error.column) from None


class _Builder:
    def lexicon(self, lines: list[Any]) -> list[Any]:
        return lines

    def _line(self, kind: str, tokens: list[Any]) -> tuple[str, list[Any]]:
        return kind, tokens

    primitives = partialmethod(_line, "primitives")
    family = partialmethod(_line, "family")
    entry = partialmethod(_line, "entry")
