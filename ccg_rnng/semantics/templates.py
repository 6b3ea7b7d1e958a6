"""Meanings by category, for derivations whose words have none: a parser's, or a treebank's."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import count
from os import PathLike
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.patterns import Classes, repeats_are_equal
from ccg_rnng.ccg.readings import Combination, Operation, read_step, shape
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.ccg.sources import load_source
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.logic.notation import about, as_text, constant, read_meaning
from ccg_rnng.logic.terms import NoFormula, Term, build
from ccg_rnng.morphology.tags import NOT_GIVEN
from ccg_rnng.tree import Tree

BUNDLED_TEMPLATES = ("english", "events")

_TABLES = ("terms", "words", "categories", "changes", "coordination")
_PATTERNS = Classes({})
_CHANGING = (Operation.KEEP, Operation.CONJOIN)
_SAME = r"\M.M"

Table = list[tuple[tuple[Category, ...], str]]
"""Patterns, with the meaning of what they match. The first that fits is used."""


class Templates:
    r"""Lambda terms for words by their categories, and for type changes, read from TOML.

    >>> templates = Templates("[categories]\nN = '\\x.LEMMA(x)'")
    >>> print(templates.for_word(Tree(Category.parse("N[pl]"), word="Owls")))
    \x.owls(x)
    """

    def __init__(self, source: str) -> None:
        try:
            document = tomllib.loads(source)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise CcgRnngError(f"not a table of templates in TOML: {error}") from None
        for key, table in document.items():
            if key not in _TABLES or not isinstance(table, dict):
                raise CcgRnngError(f"'{key}' is not one of the tables {', '.join(_TABLES)}")
        self.source = source
        self._terms: dict[str, str] = {}
        for name, meaning in document.get("terms", {}).items():
            self._terms[name] = self._spelled_out(name, meaning)
        self._categories = self._read_table(document.get("categories", {}), "CATEGORY")
        self._changes = self._read_table(document.get("changes", {}), "CHILD => PARENT")
        self._coordination = self._read_table(document.get("coordination", {}), "CATEGORY")
        self._words: dict[str, Table] = {}
        for words, table in document.get("words", {}).items():
            if not isinstance(table, dict):
                raise CcgRnngError(f"the words '{words}' should have a table of categories")
            for word in words.lower().split():
                self._words.setdefault(word, []).extend(self._read_table(table, "CATEGORY"))
        self._template = lru_cache(maxsize=1 << 16)(self._first_for_word)

    @classmethod
    def load(cls, name_or_path: str | PathLike[str] = BUNDLED_TEMPLATES[0]) -> Templates:
        """The bundled `english` or `events`, for CCGbank's categories, or a TOML file."""
        if name_or_path in BUNDLED_TEMPLATES:
            return EnglishGrammar(str(name_or_path))
        bundled = f"the bundled templates ({', '.join(BUNDLED_TEMPLATES)})"
        return load_source(name_or_path, Templates, bundled)

    def for_word(self, leaf: Tree[Category]) -> str | None:
        word = leaf.word.lower()
        return _about(self._template(word if word in self._words else "", leaf.label), leaf)

    def applied_to(self, tree: Tree[Category], rules: RuleSet) -> Tree[Category]:
        """The tree with a `meaning` note on each node that a template fits."""
        if not isinstance(tree.label, Category) or tree.failure:
            return tree
        return tree.fold(
            lambda node, below: self.noted(
                Tree(node.label, tuple(below), node.word, node.notes), rules
            )
        )

    def noted(self, node: Tree[Category], rules: RuleSet) -> Tree[Category]:
        """The same for one node. A meaning that it has already stays."""
        if "meaning" in node.notes:
            return node
        meaning = None
        if node.is_leaf:
            meaning = self.for_word(node)
        else:
            operation, primary, _ = step_of(node, rules)
            child = node.children[primary]
            old, new = child.label.with_conj(False), node.label.with_conj(False)
            if operation is Operation.COORDINATE:
                meaning = _first(self._coordination, new)
            elif operation in _CHANGING and old is not new:
                meaning = self._for_change(child, new)
                is_coordination = step_of(child, rules).operation is Operation.COORDINATE
                if meaning and is_coordination and not (old.arity or new.arity):
                    children = list(node.children)
                    children[primary] = self._with_conjuncts_changed(child, new, rules)
                    return Tree(node.label, tuple(children), notes=node.notes).noted(meaning=_SAME)
        return node.noted(meaning=meaning) if meaning else node

    def _for_change(self, child: Tree[Category], new: Category) -> str | None:
        """A listed word's own template for `new` comes first: parsers call *nobody* an N."""
        own = child.is_leaf and _about(_first(self._words.get(child.word.lower(), []), new), child)
        if own and child.notes.get("meaning") in (None, self.for_word(child)):
            return rf"(\M N.M)({own})"
        return _first(self._changes, child.label.with_conj(False), new)

    def _with_conjuncts_changed(
        self, whole: Tree[Category], new: Category, rules: RuleSet
    ) -> Tree[Category]:
        """*Kim and Lee* is one N to a parser, but two individuals."""

        def changed(node: Tree[Category], below: list[Tree[Category]]) -> Tree[Category]:
            operation, primary, _ = step_of(node, rules)
            if operation is Operation.CONJOIN:
                below[1 - primary] = node.children[1 - primary]
            if operation in (Operation.COORDINATE, Operation.CONJOIN):
                return Tree(node.label, tuple(below), notes=node.notes)
            change = self._for_change(node, new) or _SAME
            own = node.notes.get("meaning", constant(node.word) if node.is_leaf else _SAME)
            after = r"\F G.F(G)" if node.is_leaf else r"\F G M.F(G(M))"
            return node.noted(meaning=f"({after})({change},{own})")

        return whole.fold(changed)

    def _first_for_word(self, word: str, category: Category) -> str | None:
        return _first([*self._words.get(word, ()), *self._categories], category)

    def _read_table(self, table: Mapping[str, Any], form: str) -> Table:
        rows = []
        for key, meaning in table.items():
            if key.count("=>") != form.count("=>"):
                raise CcgRnngError(f"'{key}' should be '{form}'")
            patterns = tuple(Category.parse(text.strip()) for text in key.split("=>"))
            rows.append((patterns, self._spelled_out(key, meaning)))
        return rows

    def _spelled_out(self, key: str, meaning: object) -> str:
        """A template, as a function of the named terms that it uses, applied to them."""
        if not isinstance(meaning, str):
            raise CcgRnngError(f"{key} should have a lambda term, in single quotes")
        try:
            read_meaning(meaning)
            if used := [name for name in self._terms if name in re.findall(r"\w+", meaning)]:
                values = ",".join(self._terms[name] for name in used)
                meaning = f"(\\{' '.join(used)}.({meaning}))({values})"
                read_meaning(meaning)
        except CcgRnngError as error:
            raise CcgRnngError(f"{key}: {error.cause}") from None
        return meaning

    def __reduce__(self) -> tuple[Any, ...]:
        return Templates, (self.source,)


class EnglishGrammar(Templates):
    """The bundled templates, which are the grammar of `semantics.english` in one of two styles.

    Its formulas are not put together from its words' notes, since pronouns and ellipsis look
    further than their sisters. So a `templates` note on each node says which style to use.
    """

    def __init__(self, style: str) -> None:
        super().__init__("")  # it has no tables
        self.style = style

    def term_of(self, node: Tree[Category], rules: RuleSet, start: int = 0) -> Term:
        from ccg_rnng.semantics.english.grammar import term_of  # most commands never need it

        return term_of(node, rules, self.style, start)

    def for_word(self, leaf: Tree[Category], start: int = 0) -> str | None:
        with suppress(NoFormula):
            return build(self.term_of(leaf, RuleSet.load(), start), as_text, eta=False)
        return None

    def applied_to(self, tree: Tree[Category], rules: RuleSet) -> Tree[Category]:
        positions = count()

        def with_meaning(node: Tree[Category], below: list[Tree[Category]]) -> Tree[Category]:
            if below:
                return Tree(node.label, tuple(below), node.word, node.notes)
            start = next(positions)
            meaning = "templates" in node.notes and self.for_word(node, start)
            return node.noted(meaning=meaning) if meaning else node

        noted = super().applied_to(tree, rules)
        return tree if noted is tree else noted.fold(with_meaning)

    def noted(self, node: Tree[Category], rules: RuleSet) -> Tree[Category]:
        is_stated = node.is_leaf and "meaning" in node.notes and "templates" not in node.notes
        return node if is_stated else node.noted(templates=self.style)

    def __reduce__(self) -> tuple[Any, ...]:
        return EnglishGrammar, (self.style,)


def templates_of(tree: Tree[Category]) -> Templates | None:
    """The bundled templates that were applied to a tree, if any were."""
    style = tree.notes.get("templates")
    return EnglishGrammar(style) if style in BUNDLED_TEMPLATES else None


def step_of(node: Tree[Category], rules: RuleSet) -> Combination:
    r"""What a node does. Prolog and XML show a coordination as `X` beside a conjoined `X\X`."""
    if node.is_leaf:
        return Combination(Operation.KEEP)
    step, last = _read(node, rules), node.children[-1]
    is_applied = step == Combination(Operation.COMPOSE, primary=1) and not last.is_leaf
    if is_applied and not last.label.conj:
        operation, primary, _ = _read(last, rules)
        if operation is Operation.CONJOIN and shape(last.children[primary].label) is shape(
            node.label
        ):
            return Combination(Operation.COORDINATE)
    return step


def _read(node: Tree[Category], rules: RuleSet) -> Combination:
    return read_step(rules, node.label, tuple(child.label for child in node.children))


def _about(template: str | None, leaf: Tree[Category]) -> str | None:
    lemma = leaf.notes.get("lemma")
    return template and about(template, leaf.word, lemma if lemma not in NOT_GIVEN else None)


def _first(table: Table, *categories: Category) -> str | None:
    for patterns, meaning in table:
        found = list(map(_PATTERNS.split, patterns, categories))
        if None not in found and repeats_are_equal(part for parts in found for part in parts or ()):
            return meaning
    return None
