"""Jigg's XML, which ccg2lambda reads."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.notation import to_jigg
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats import markup
from ccg_rnng.formats.markup import Element, tag
from ccg_rnng.formats.nodes import NO_CATEGORY, Lines, Trees
from ccg_rnng.formats.rule_names import candc_name, is_japanese, japanese_name
from ccg_rnng.formats.words import escape_quoted, unescape
from ccg_rnng.tree import Tree


def read(lines: Lines, file: str) -> Trees:
    for position, sentence in enumerate(markup.elements(lines, file, "sentence"), 1):
        tokens = [token for group in sentence.named("tokens") for token in group.named("token")]
        if not tokens:
            raise sentence.error("has no tokens")
        notes = {"id": str(position), **sentence.sentence_notes()}
        parses = [
            (ccg, tree) for ccg in sentence.named("ccg") if (tree := _derivation(ccg, tokens))
        ]
        for ccg, tree in parses:
            yield tree.noted(**notes, **ccg.score_notes())
        if not parses:
            leaves = tuple(_leaf(NO_CATEGORY, token, token.line) for token in tokens)
            yield Tree(NO_CATEGORY, leaves, "", {"status": "no-parse", **notes})


def _derivation(ccg: Element, tokens: list[Element]) -> Tree[Category] | None:
    """None for a parse that is empty or in fragments."""
    unused = {span["id"]: span for span in ccg.named("span")}
    if not unused or len(waiting := ccg["root"].split()) > 1:
        return None
    token_ids = dict.fromkeys(token["id"] for token in tokens)
    order, terminals = [], []
    while waiting:
        if (span := unused.pop(waiting.pop(), None)) is None:
            raise ccg.error("refers to a span that is missing or used twice")
        # ccg2lambda has `child` or `terminal`, where Jigg itself now has `children` for both.
        below = span.attributes.get(span.either("child", "children"), "").split()
        if not below or (below[0] in token_ids and below[0] not in unused):
            terminals.append(span[span.either("terminal", "children")])
            below = []
        order.append((span, len(below)))
        waiting += below
    if len(terminals) < len(tokens):
        return None
    if terminals[::-1] != [*token_ids]:
        raise ccg.error("does not cover its sentence's tokens in order")
    built: list[Tree[Category]] = []
    next_token = iter(tokens)
    for span, arity in reversed(order):
        category = span.category(span.either("category", "symbol"))
        if arity:
            notes = {"rule": span.attributes.get("rule", ""), "line": span.line}
            built[-arity:] = [Tree(category, tuple(built[-arity:]), "", notes)]
        else:
            built.append(_leaf(category, next(next_token), span.line))
    return built[0]


def _leaf(category: Category, token: Element, line: int) -> Tree[Category]:
    word = unescape(token[token.either("surf", "form")])
    return Tree(category, (), word, {**token.word_notes("base"), "line": line})


def document(trees: Iterable[Tree[Category]], rules: RuleSet) -> Iterator[str]:
    """Parses that follow each other with the same ID and words go in one sentence."""
    yield markup.DECLARATION + "<root><document><sentences>\n"
    sentences = groupby(trees, lambda tree: (markup.sentence_attributes(tree), tree.words))
    for number, ((about, _), group) in enumerate(sentences):
        parses = list(group)
        parts = [tag("sentence", about, close=False), " <tokens>\n"]
        for position, leaf in enumerate(parses[0].leaves):
            word = {"id": f"t{number}_{position}", "surf": escape_quoted(leaf.word)}
            about_word = markup.word_attributes(leaf, position, "base")
            parts.append("  " + tag("token", {**word, **about_word}))
        parts.append(" </tokens>\n")
        parts += [_ccg(tree, rules, number, rank) for rank, tree in enumerate(parses)]
        yield "".join(parts) + "</sentence>\n"
    yield "</sentences></document></root>\n"


def _ccg(tree: Tree[Category], rules: RuleSet, number: int, rank: int) -> str:
    if tree.failure:
        return ""
    name, spans = f"s{number}_ccg{rank}", []
    rule_name = japanese_name if is_japanese(tree) else candc_name
    waiting: list[str] = []
    for index, (node, start, end) in enumerate(tree.spans()):
        category, exact = markup.as_candc(node.label)
        span = {"id": f"{name}_sp{index}", "begin": start, "end": end, "exact": exact}
        text = markup.JIGG_COMMA if str(category) == "," else to_jigg(category)
        span |= {"category": text, "root": "true" if node is tree else None}
        first = len(waiting) - len(node.children)
        if node.children:
            span |= {"rule": rule_name(node, rules), "child": " ".join(waiting[first:])}
        else:
            span["terminal"] = f"t{number}_{start}"
        waiting[first:] = [f"{name}_sp{index}"]
        spans.append("  " + tag("span", span))
    about = {"id": name, "root": waiting[0], "score": tree.notes.get("log_prob")}
    return f" {tag('ccg', about, close=False)}{''.join(reversed(spans))} </ccg>\n"
