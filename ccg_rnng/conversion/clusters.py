"""Find argument clusters, as in "gave Kim tea and Lee coffee". Other gapping has no analysis.

The treebank conjoins a verb phrase with verbless remnants, and `=2` pairs a remnant with its
correlate. Here the verb keeps its own cluster, and the remnants follow it under `CLUSTERS`.
"""

from ccg_rnng.conversion.coordination import is_separator
from ccg_rnng.conversion.phrase import Phrase, UnconvertibleError
from ccg_rnng.conversion.tables import VERBS


def group_clusters(phrase: Phrase) -> None:
    if phrase.label == "VP":
        for conjunct in phrase.children:
            _open_small_clause(conjunct)
    start = next((at for at, child in enumerate(phrase.children) if _is_remnant(child)), 0)
    if start:
        while start > 1 and phrase.children[start - 1].label != "VP":
            start -= 1
        end = max(at for at, child in enumerate(phrase.children) if _is_remnant(child)) + 1
        rest = phrase.children[start:end]
        if phrase.label != "VP" or not is_separator(rest[0]):
            raise UnconvertibleError("gapping")
        del phrase.children[start:end]
        _attach(phrase.children[start - 1], rest)
    for child in phrase.children:
        if child.children and child.label != "CLUSTERS":
            group_clusters(child)


def _open_small_clause(conjunct: Phrase) -> None:
    """In "painted doors red and walls blue", the cluster is a subject and its predicate."""
    if conjunct.label == "VP" and conjunct.children and conjunct.children[-1].label == "S":
        parts = conjunct.children[-1].children
        if len(parts) == 2 and all("=" in each.tags for each in parts) and "PRD" in parts[1].tags:
            parts[0].tags -= {"SBJ"}
            conjunct.children[-1:] = parts


def pairing(phrase: Phrase) -> str:
    """The number that a remnant shares with its correlate, if it has one."""
    return next((tag[1:] for tag in phrase.tags if tag[0] == "=" and tag[1:]), phrase.index)


def _is_remnant(phrase: Phrase) -> bool:
    children = phrase.children
    return (
        phrase.label in ("VP", "S")
        and any("=" in child.tags for child in children)
        and not any(child.label in VERBS or _is_finite(child) for child in children)
    )


def _is_finite(phrase: Phrase) -> bool:
    return phrase.label == "VP" and "=" not in phrase.tags and not _is_remnant(phrase)


def _attach(conjunct: Phrase, rest: list[Phrase]) -> None:
    """Put the remnants and their separators after the correlates, which must end the conjunct."""
    remnants = [each for each in rest if not is_separator(each)]
    for remnant in remnants[-2::-1]:  # "and" then "mainly" belongs to the remnant after it
        if not _is_remnant(remnant) and not is_separator(
            following := rest[rest.index(remnant) + 1]
        ):
            following.children.insert(0, remnant)
            rest.remove(remnant)
            remnants.remove(remnant)
    numbers = [[pairing(item) for item in each.children if "=" in item.tags] for each in remnants]
    if not numbers[0] or any(each != numbers[0] for each in numbers):
        raise UnconvertibleError("gapping")
    host = conjunct
    while not (found := [each for each in host.children if pairing(each) in numbers[0]]):
        if not host.children:
            raise UnconvertibleError("gapping")
        host = host.children[-1]
    if [pairing(each) for each in found] != numbers[0] or found[0] is host.children[0]:
        raise UnconvertibleError("gapping")
    if len(found) == 1:  # an ordinary coordination
        for each in rest:
            host.children += [each] if is_separator(each) else each.children
        return
    if host.label != "VP":
        raise UnconvertibleError("gapping")
    found[0].add_tag("CLUSTER")
    for remnant in remnants:
        remnant.label = "CLUSTER"
    host.children.append(Phrase("CLUSTERS", rest))
    host.children[-1].is_coordination = True
