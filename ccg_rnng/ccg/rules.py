"""Rule sets, and the three questions they answer: what, by which rule, and why not."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from os import PathLike
from typing import Any, NamedTuple

from ccg_rnng.ccg.category import Category, require_category
from ccg_rnng.ccg.features import without
from ccg_rnng.ccg.reasons import mismatch, without_modalities
from ccg_rnng.ccg.rule import Kind as Kind
from ccg_rnng.ccg.rule import Rule as Rule
from ccg_rnng.ccg.rule_file import read_rules, write_toml
from ccg_rnng.ccg.schema import Schema
from ccg_rnng.ccg.sources import load_source
from ccg_rnng.ccg.variables import renamed, with_variables
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.resources import GRAMMAR, RULE_SETS

DEFAULT = RULE_SETS[0]
_LISTED_STEPS = 4


class Step(NamedTuple):
    rule: Rule
    result: Category


class RuleSet:
    """Rules in order of preference, and the TOML `source` that they were read from."""

    def __init__(self, source: str) -> None:
        try:
            document = tomllib.loads(source)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise CcgRnngError(f"not a rule set in TOML: {error}") from None
        self.rules = read_rules(document)
        self.source = source
        self.name: str = document["name"]
        self.ignored_features = frozenset(document.get("ignored_features", ()))
        self.optional_features = frozenset(document.get("optional_features", ()))
        self.follows_nltk: bool = document.get("follows_nltk", False)
        # A treebank repeats a few thousand steps over and over.
        self._identify = lru_cache(maxsize=1 << 17)(self._first_rule)

    @classmethod
    def load(cls, name_or_path: str | PathLike[str] = DEFAULT) -> RuleSet:
        """A bundled set by its name, or a TOML file."""
        if name_or_path in RULE_SETS:
            return _bundled(name_or_path)
        return load_source(name_or_path, cls, f"a bundled rule set ({', '.join(RULE_SETS)})")

    def with_rule(
        self,
        name: str,
        *schemas: str,
        classes: Mapping[str, Iterable[str | Category]] | None = None,
        **keys: Any,
    ) -> RuleSet:
        r"""A new set with one more rule, last, and further `classes`.

        `keys` are those of a rule in TOML. In `where` and `unless`, a list of patterns may stand
        for the name of a class.

        >>> rules = RuleSet.load("basic").with_rule("pro-drop", r"S\NP => S")
        >>> print(rules.identify(Category.parse("S"), Category.parse(r"S[dcl]\NP")))
        pro-drop
        >>> [step] = rules.with_rule(">T", where={"T": ["S[q]"]}).combine(Category.parse("PP"))
        >>> print(step.result)
        S[q]/(S[q]\PP)
        """
        document, added = tomllib.loads(self.source), dict(classes or {})
        for key in sorted({"where", "unless"} & keys.keys()):
            keys[key] = dict(keys[key])
            for letter, limit in keys[key].items():
                if not isinstance(limit, str):
                    keys[key][letter] = f"{key} {letter} of rule {len(self.rules) + 1}"
                    added[keys[key][letter]] = limit
        for title, patterns in added.items():
            if title in document.setdefault("classes", {}):
                raise CcgRnngError(f"{self.name} already has a class {title}")
            is_single = isinstance(patterns, str | Category)
            document["classes"][title] = list(map(str, [patterns] if is_single else patterns))
        document["name"] = f"{self.name}+{name}"
        document["rules"].append(
            {"name": name, **({"schemas": schemas} if schemas else {}), **keys}
        )
        return RuleSet(write_toml(document))

    def normal(self, category: Category) -> Category:
        """The category as the rules see it: without the ignored features."""
        require_category(category)
        return without(category, self.ignored_features)

    def combine(self, *children: Category) -> list[Step]:
        """Each rule that applies to one category or to two, with its result."""
        for spelled in self._spellings(children):
            steps = [
                Step(rule, result)
                for rule in self.rules
                for schema in rule.schemas
                for result in schema.results(spelled)
            ]
            if steps:
                break
        return list(dict.fromkeys(steps))

    def identify(self, parent: Category, *children: Category) -> Rule | None:
        """The first rule that licenses `parent` over `children`, if any does."""
        return self._identify(parent, *children)

    def explain(self, *children: Category, parent: Category | None = None) -> str:
        """In words, what the children give, or why they give nothing or not `parent`."""
        if len(children) not in (1, 2):
            return f"a rule takes one child or two, not {len(children)}"
        subject = " and ".join(map(str, children)) + (" gives" if len(children) == 1 else " give")
        if parent and (rule := self.identify(parent, *children)):
            return f"{subject} {parent} by {rule}"
        steps = self.combine(*children)
        if steps and not parent:
            return f"{subject} {_listed(steps)}"
        if needed := self._withheld(children, parent):
            fault = "does not allow on these categories" if needed in self else "lacks"
            return f"this needs {needed} ({needed.kind}), which {self.name} {fault}"
        if steps:
            return f"{subject} {_listed(steps)}, not {parent}"
        if needed := self._withheld(tuple(map(without_modalities, children)), parent):
            return f"this needs {needed} ({needed.kind}), which a slash's modality forbids"
        if len(children) == 1:
            return f"no rule of {self.name} changes {children[0]}" + f" to {parent}" * bool(parent)
        return mismatch(*map(self.normal, children))

    def _withheld(self, children: tuple[Category, ...], parent: Category | None) -> Rule | None:
        """The combinator that would do, if the set lacks or restricts one."""
        every, children = _every_combinator(self.follows_nltk), tuple(map(self.normal, children))
        if parent:
            return every.identify(self.normal(parent), *children)
        steps = every.combine(*children) if len(children) == 2 else []
        return steps[0].rule if steps else None

    def licences(
        self, parent: Category, *children: Category
    ) -> Iterator[tuple[Rule, Schema, tuple[Category, ...]]]:
        """Each rule that licenses a step, with its schema and the children as it saw them."""
        for whole, *parts in self._spellings((parent, *children)):
            parents = (renamed(whole),)
            for rule in self.rules:
                for schema in rule.schemas:
                    if schema.licensed(parts, parents, self.optional_features):
                        yield rule, schema, tuple(parts)

    def _first_rule(self, parent: Category, *children: Category) -> Rule | None:
        return next((rule for rule, _, _ in self.licences(parent, *children)), None)

    def _spellings(self, categories: Iterable[Category]) -> Iterator[tuple[Category, ...]]:
        """A repeated `X` is an atom in a treebank and a variable in a textbook: try it as both."""
        as_atoms = tuple(map(self.normal, categories))
        yield as_atoms
        if (as_variables := tuple(map(with_variables, as_atoms))) != as_atoms:
            yield as_variables

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self.source == other.source

    def __hash__(self) -> int:
        return hash(self.source)

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleSet, (self.source,)

    def __repr__(self) -> str:
        return f"<RuleSet {self.name}>"


def as_rule_set(rules: RuleSet | str) -> RuleSet:
    """The set itself, or the one with this name or path."""
    return rules if isinstance(rules, RuleSet) else RuleSet.load(rules)


@cache
def _bundled(name: str) -> RuleSet:
    return RuleSet((GRAMMAR / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _every_combinator(follows_nltk: bool) -> RuleSet:
    kinds = ["", "T", "S", "Sx", *(f"B{x}{n}" for n in ("", 2, 3, 4) for x in ("", "x"))]
    rules = [{"name": direction + kind} for kind in kinds for direction in "><"]
    document = {"name": "every combinator", "follows_nltk": follows_nltk, "rules": rules}
    return RuleSet(write_toml(document))


def _listed(steps: list[Step]) -> str:
    listed = [f"{step.result} by {step.rule}" for step in steps[:_LISTED_STEPS]]
    rest = len(steps) - len(listed)
    return " or ".join(listed + [f"{rest} more"] * (rest > 0))


def combine(*children: Category) -> list[Step]:
    r"""`RuleSet.combine` with the default set.

    >>> [step] = combine(Category.parse(r"S[dcl]\NP"), Category.parse(r"(S\NP)\(S\NP)"))
    >>> print(step.rule, step.result)
    < S[dcl]\NP
    """
    return RuleSet.load().combine(*children)


def identify(parent: Category, *children: Category) -> Rule | None:
    """`RuleSet.identify` with the default set."""
    return RuleSet.load().identify(parent, *children)


def explain(*children: Category, parent: Category | None = None) -> str:
    """`RuleSet.explain` with the default set."""
    return RuleSet.load().explain(*children, parent=parent)
