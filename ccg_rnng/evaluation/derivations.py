"""Consistency: whether a rule licenses every step of a derivation."""

from collections.abc import Collection
from typing import Any

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.evaluation.counts import Matches, Tally, percentage
from ccg_rnng.evaluation.pairing import is_parsed
from ccg_rnng.evaluation.report import Report
from ccg_rnng.formats.rule_names import rule_at
from ccg_rnng.tree import Tree

Steps = Collection[tuple[Category, tuple[Category, ...]]]


class ConsistencyCounts:
    def __init__(self, rules: RuleSet, seen_steps: Steps | None) -> None:
        self._rules, self._has_seen_steps = rules, seen_steps is not None
        self._accepted, self._consistent = set(seen_steps or ()), Tally()
        self._by_rules = self._nodes_on_seen_steps = 0

    def add(self, gold: object, parse: Tree[Any]) -> None:
        if not is_parsed(parse):
            self._consistent.add(Matches.share(False))
            return
        unruled = [
            (node.label, tuple(child.label for child in node.children))
            for node in parse.postorder()
            if node.children and not rule_at(node, self._rules)
        ]
        self._consistent.add(Matches.share(self._accepted.issuperset(unruled)))
        self._by_rules += not unruled
        self._nodes_on_seen_steps += sum(step in self._accepted for step in unruled)

    def add_to(self, report: Report) -> None:
        report.record("consistent", self._consistent)
        report.settings["rules"] = name = self._rules.name
        if self._has_seen_steps:
            by_rules = percentage(self._by_rules, len(self._consistent))
            report.figures["consistent_by_rules_alone"] = by_rules
            report.figures["nodes_on_seen_steps"] = self._nodes_on_seen_steps
            report.settings["rules"] = f"{name}, and {len(self._accepted)} steps seen in training"
