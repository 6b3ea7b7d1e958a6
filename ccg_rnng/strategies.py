"""Hypothesis strategies for categories, rule instances, derivations and lexicons.

Instances and derivations are built from the schemas of a rule set, so they cover your own rules.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ccg_rnng.ccg.category import BACKWARD, FORWARD, Atom, Category, Functor
from ccg_rnng.ccg.features import is_instance
from ccg_rnng.ccg.patterns import Classes, fill
from ccg_rnng.ccg.rules import DEFAULT, Rule, RuleSet, as_rule_set
from ccg_rnng.ccg.schema import Schema
from ccg_rnng.errors import CcgRnngError, import_extra
from ccg_rnng.lexicon.lexicon import Lexicon
from ccg_rnng.lexicon.nltk_notation import Entry
from ccg_rnng.tree import Tree

if TYPE_CHECKING:
    import hypothesis
    from hypothesis import strategies as st
else:
    hypothesis = import_extra("hypothesis", "hypothesis")
    st = hypothesis.strategies

ENGLISH_ATOMS = ("NP", "S", "N", "PP", "S[dcl]", "S[b]", "S[ng]", "S[adj]")
_CLASS_NESTING = 10


class RuleInstance(NamedTuple):
    rule: Rule
    parent: Category
    children: tuple[Category, ...]


def categories(
    atoms: Sequence[str | Category] = ENGLISH_ATOMS, max_atoms: int = 6
) -> st.SearchStrategy[Category]:
    """Categories built from `atoms`. They shrink towards the first."""
    slashes = st.sampled_from((FORWARD, BACKWARD))
    return st.recursive(
        st.sampled_from([Category.parse(str(atom)) for atom in atoms]),
        lambda parts: st.builds(Functor, parts, slashes, parts),
        max_leaves=max_atoms,
    )


_SMALL_CATEGORIES = categories(max_atoms=3)
_BARE_CATEGORIES = categories(("NP", "S"), max_atoms=2)
_FEW_WORDS = st.sampled_from(("da", "ki", "lo", "mu"))
_SENTENCE = st.just(Atom("S", ["dcl"]))
_WORDS = st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=6)


@st.composite
def rule_instances(
    draw: st.DrawFn,
    rules: RuleSet | str | None = None,
    name: str | None = None,
    parts: st.SearchStrategy[Category] = _SMALL_CATEGORIES,
) -> RuleInstance:
    """Licensed steps, by any rule of the set or by the one with this `name`.

    `parts` gives the categories that metavariables with no class stand for.
    """
    rules = as_rule_set(rules or DEFAULT)
    named = [rule for rule in rules if name in (None, rule.name)]
    if not named:
        raise CcgRnngError(f"{rules.name} has no rule {name}")
    rule = draw(st.sampled_from(named))
    schema = draw(st.sampled_from(rule.schemas))
    values = {name: draw(_values(schema, name, parts)) for name in schema.bound + schema.open}
    children = tuple(fill(pattern, values) for pattern in schema.children)
    return RuleInstance(rule, fill(schema.parent, values), children)


@st.composite
def derivations(
    draw: st.DrawFn,
    rules: RuleSet | str | None = None,
    roots: st.SearchStrategy[Category] = _SENTENCE,
    parts: st.SearchStrategy[Category] = _SMALL_CATEGORIES,
    words: st.SearchStrategy[str] = _WORDS,
    max_steps: int = 8,
) -> Tree[Category]:
    """Consistent derivations, grown downwards from a root. They shrink towards one word."""
    schemas = [schema for rule in as_rule_set(rules or DEFAULT) for schema in rule.schemas]
    labels = [draw(roots)]
    below: dict[int, range] = {}

    def expand(node: int, usable: Sequence[Schema]) -> None:
        fitting = [(s, known) for s in usable if (known := _fixed_by(s, labels[node])) is not None]
        if fitting:
            schema, values = draw(st.sampled_from(fitting))
            values |= {n: draw(_values(schema, n, parts)) for n in schema.bound if n not in values}
            below[node] = range(len(labels), len(labels) + len(schema.children))
            labels.extend(fill(pattern, values) for pattern in schema.children)

    for _ in range(draw(st.integers(0, max_steps))):
        expand(draw(st.sampled_from([n for n in range(len(labels)) if n not in below])), schemas)
    # No word bears [conj], so each such leaf takes one step more.
    unmarking = [s for s in schemas if not any(child.conj for child in s.children)]
    for node in [n for n, label in enumerate(labels) if label.conj and n not in below]:
        expand(node, unmarking)

    trees: dict[int, Tree[Category]] = {}
    for node in reversed(range(len(labels))):
        children = tuple(trees.pop(child) for child in below.get(node, ()))
        trees[node] = Tree(labels[node], children, "" if children else draw(words))
    return trees[0]


def _fixed_by(schema: Schema, parent: Category) -> dict[str, Category] | None:
    """The values of the metavariables in `parent`, if the schema can make it."""
    parts = schema.match_parent(parent)
    if parts is None or not all(schema.allows(part.name, part.category) for part in parts):
        return None
    values = {part.name: part.category for part in parts}
    repeats_agree = all(values[part.name] is part.category for part in parts)
    return values if repeats_agree and is_instance(parent, fill(schema.parent, values)) else None


def _values(
    schema: Schema, name: str, parts: st.SearchStrategy[Category]
) -> st.SearchStrategy[Category]:
    members = _members(schema.classes, schema.where.get(name, name), parts)
    return members.filter(lambda category: schema.allows(name, category))


@st.composite
def _members(
    draw: st.DrawFn, classes: Classes, name: str, parts: st.SearchStrategy[Category]
) -> Category:
    def member(name: str, nesting: int) -> Category:
        if name not in classes.patterns:
            return draw(parts)
        hypothesis.assume(classes.patterns[name] and nesting < _CLASS_NESTING)
        pattern = draw(st.sampled_from(classes.patterns[name]))
        return fill(pattern, {n: member(n, nesting + 1) for n in classes.metavariables(pattern)})

    return member(name, 0)


@st.composite
def lexicons(
    draw: st.DrawFn,
    rules: RuleSet | str | None = None,
    parts: st.SearchStrategy[Category] = _BARE_CATEGORIES,
    words: st.SearchStrategy[str] = _FEW_WORDS,
    max_extra: int = 3,
) -> Lexicon:
    """Lexicons that start from `S` and use `rules`, by default `basic`."""
    return draw(lexicons_with_sentences(rules, parts, words, max_extra))[0]


@st.composite
def lexicons_with_sentences(
    draw: st.DrawFn,
    rules: RuleSet | str | None = None,
    parts: st.SearchStrategy[Category] = _BARE_CATEGORIES,
    words: st.SearchStrategy[str] = _FEW_WORDS,
    max_extra: int = 3,
    max_steps: int = 5,
) -> tuple[Lexicon, tuple[str, ...]]:
    """A derivation's words, and a lexicon of its leaves and up to `max_extra` other entries."""
    rules = as_rule_set(rules or "basic")
    tree = draw(derivations(rules, st.just(Atom("S")), parts, words, max_steps))
    extra = draw(st.lists(st.tuples(words, parts), max_size=max_extra))
    entries: dict[str, list[Entry]] = {}
    for word, category in [(leaf.word, leaf.label) for leaf in tree.leaves] + extra:
        entries.setdefault(word, []).append(Entry(category))
    return Lexicon(entries, rules=rules), tree.words
