"""The rule behind each step of a derivation, and what other tools call it."""

from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import Rule, RuleSet
from ccg_rnng.tree import Tree

# Names by kind, for the forward rule and then the backward one.
_PROLOG = {
    "application": ("fa", "ba"),
    "composition": ("fc", "bc"),
    "substitution": ("fs", "bs"),
    "type-raising": ("tr", "tr"),
    "conjunction": ("conj", "conj"),
    "coordination": ("ba", "ba"),
    "punctuation": ("lp", "rp"),
}
_PUNCTUATION = {",", ";", ":", "."}
_PROLOG_TO_CANDC = {"lx": "lex", "ftr": "tr", "btr": "tr"}
_PROLOG_TO_CANDC |= {name + "c": name for name in ("fx", "bx", "gfx", "gbx")}
_CANDC_TO_PROLOG = {candc: name for name, candc in _PROLOG_TO_CANDC.items() if candc != "tr"}


def rule_at(node: Tree[Category], rules: RuleSet) -> Rule | None:
    """The rule that licenses this inner node, if any does."""
    if len(node.children) > 2:
        return None
    return rules.identify(node.label, *[child.label for child in node.children])


def prolog_name(node: Tree[Category], rules: RuleSet) -> str:
    """The name of this step in Boxer's and the Parallel Meaning Bank's Prolog."""
    given = str(node.notes.get("rule", ""))
    if given.isascii() and given.isalpha() and given.islower():
        return _CANDC_TO_PROLOG.get(given, given)
    rule = rule_at(node, rules)
    if rule is None or rule.kind not in _PROLOG:
        return _type_change_name(node)
    name = _PROLOG[rule.kind][not rule.forward]
    if rule.kind in ("composition", "substitution"):
        return "g" * (rule.degree > 1) + name[0] + "x" * rule.crossed + name[1]
    return name


def _type_change_name(node: Tree[Category]) -> str:
    if len(node.children) == 1:
        return "lx"
    left, right = (str(node.children[side].label) in _PUNCTUATION for side in (0, -1))
    return "ltc" if left else "rtc" if right else "other"


def candc_name(node: Tree[Category], rules: RuleSet) -> str:
    """The name of this step in C&C's XML."""
    name = prolog_name(node, rules)
    return _PROLOG_TO_CANDC.get(name, name)


def japanese_name(node: Tree[Category], rules: RuleSet) -> str:
    """The name of this step in the Japanese CCGbank."""
    given = str(node.notes.get("rule", ""))
    if given.isascii() and not given.islower() and given.lstrip("<>").isalnum():
        return given
    rule = rule_at(node, rules)
    if rule is not None and rule.kind == "composition":
        plain = rule.forward and not rule.crossed and rule.degree == 1
        return ">B" if plain else f"{'<>'[rule.forward]}B{'x' * rule.crossed}{rule.degree}"
    if rule is not None and rule.kind in ("application", "substitution", "type-raising"):
        return str(rule)
    if is_japanese(node) and (name := _japanese_type_change(node)):
        return name
    return candc_name(node, rules)


def is_japanese(node: Tree[Any]) -> bool:
    """Whether its category has the Japanese CCGbank's `mod` feature."""
    return any(feature.startswith("mod=") for feature in node.label.target.features)


def _japanese_type_change(node: Tree[Category]) -> str | None:
    first = node.children[0].label
    if len(node.children) > 1:
        return "SSEQ" if all(child.label.target.name == "S" for child in node.children) else None
    if "mod=adn" in first.target.features:
        return "ADNint" if first.arity else "ADNext"
    return f"ADV{first.arity}" if "mod=adv" in first.target.features else None
