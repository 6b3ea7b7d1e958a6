"""The TOML of a rule set: checking what a user wrote, and writing it again."""

import json
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.ccg.patterns import Classes
from ccg_rnng.ccg.rule import Kind, Rule, combinator
from ccg_rnng.ccg.schema import Schema
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.logic.notation import read_meaning

_TEXT = "a string that is not empty"
_TEXTS, _TABLES, _NAMES = "a list of strings", "a list of tables", "a table of strings"
_SHAPES = {
    _TEXT: lambda value: isinstance(value, str) and value != "",
    "true or false": lambda value: isinstance(value, bool),
    "a table": lambda value: isinstance(value, dict),
    _TEXTS: lambda value: isinstance(value, list) and all(isinstance(v, str) for v in value),
    _TABLES: lambda value: isinstance(value, list) and all(isinstance(v, dict) for v in value),
    _NAMES: lambda value: (
        isinstance(value, dict) and all(isinstance(v, str) for v in value.values())
    ),
}
_SET_KEYS = {
    "name": _TEXT,
    "ignored_features": _TEXTS,
    "optional_features": _TEXTS,
    "follows_nltk": "true or false",
    "classes": "a table",
    "rules": _TABLES,
}
_COMBINATOR_KEYS = {"name": _TEXT, "where": _NAMES, "unless": _NAMES}
_RULE_KEYS = {
    **_COMBINATOR_KEYS,
    "kind": _TEXT,
    "forward": "true or false",
    "schemas": _TEXTS,
    "meaning": _TEXT,
}
_KINDS = (Kind.CONJUNCTION, Kind.COORDINATION, Kind.PUNCTUATION, Kind.TYPE_CHANGE)


def read_rules(document: Mapping[str, Any]) -> tuple[Rule, ...]:
    _check_keys(document, _SET_KEYS, "name", "rules")
    classes = _read_classes(document.get("classes", {}))
    rules = []
    for number, table in enumerate(document["rules"], start=1):
        try:
            rules.append(_read_rule(table, classes, document.get("follows_nltk", False)))
        except CcgRnngError as error:
            raise CcgRnngError(f"rule {table.get('name', number)}: {error.cause}") from None
    return tuple(rules)


def write_toml(document: Mapping[str, Any]) -> str:
    def written(value: Any) -> str:
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{written(k)} = {written(v)}" for k, v in value.items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(written, value)) + "]"
        return json.dumps(value, ensure_ascii=False)

    def lines(table: Mapping[str, Any]) -> str:
        return "".join(f"{key} = {written(v)}\n" for key, v in table.items() if key != "rules")

    return "\n[[rules]]\n".join(map(lines, [document, *document["rules"]]))


def _check_keys(table: Mapping[str, Any], shapes: Mapping[str, str], *required: str) -> None:
    for key, value in table.items():
        if key not in shapes:
            raise CcgRnngError(f"unknown key '{key}': the keys here are {', '.join(shapes)}")
        if not _SHAPES[shapes[key]](value):
            raise CcgRnngError(f"'{key}' should be {shapes[key]}")
    for key in required:
        if key not in table:
            raise CcgRnngError(f"'{key}' is missing")


def _read_classes(table: Mapping[str, Any]) -> Classes:
    _check_keys(table, dict.fromkeys(table, _TEXTS))
    classes = Classes({name: list(map(Category.parse, texts)) for name, texts in table.items()})
    aliases = {}
    for name, patterns in classes.patterns.items():
        _check_patterns(classes, *patterns)
        aliases[name] = [pattern.name for pattern in patterns if isinstance(pattern, Atom)]
    try:
        TopologicalSorter(aliases).prepare()
    except CycleError as error:
        raise CcgRnngError(f"the class {error.args[1][0]} is defined as itself") from None
    return classes


def _check_patterns(classes: Classes, *patterns: Category) -> None:
    for pattern in patterns:
        for atom in pattern.atoms:
            if atom.features and classes.is_metavariable(atom):
                raise CcgRnngError(f"{atom.name} stands for a whole category: it takes no features")


def _read_rule(table: Mapping[str, Any], classes: Classes, follows_nltk: bool) -> Rule:
    standard = combinator(str(table.get("name")))
    if standard:
        if "schemas" in table:
            raise CcgRnngError("a combinator's schema is built in: give none, or use another name")
        _check_keys(table, _COMBINATOR_KEYS)
        rule, texts = standard
    else:
        _check_keys(table, _RULE_KEYS, "name")
        kind, texts = table.get("kind", Kind.TYPE_CHANGE), table.get("schemas", [])
        if not texts and "=>" in table["name"]:
            raise CcgRnngError("a rule needs a name as well as its schemas")
        if not texts:
            raise CcgRnngError(
                "it is not a combinator such as >, <Bx2 or >T, so it needs 'schemas'"
            )
        if kind not in _KINDS:
            raise CcgRnngError(f"'kind' should be one of {', '.join(_KINDS)}")
        rule = Rule(
            table["name"], Kind(kind), table.get("forward", False), meaning=table.get("meaning")
        )
        if rule.meaning:
            read_meaning(rule.meaning)
    where, unless = table.get("where", {}), table.get("unless", {})
    schemas = tuple(
        Schema(text, classes, where, unless, rule.modality, follows_nltk) for text in texts
    )
    for schema in schemas:
        _check_patterns(classes, *schema.children, schema.parent)
        if len(schema.children) == 1 and rule.kind not in (Kind.TYPE_RAISING, Kind.TYPE_CHANGE):
            raise CcgRnngError(f"{rule.kind} takes two children")
    for name, limit in (*where.items(), *unless.items()):
        if not any(name in schema.bound + schema.open for schema in schemas):
            raise CcgRnngError(f"it has no metavariable {name}")
        if limit not in classes.patterns:
            raise CcgRnngError(f"there is no class {limit}: define it in 'classes'")
    return replace(rule, schemas=schemas)
