"""One HTML page of an evaluation's worst sentences. It has no scripts and loads nothing."""

from collections.abc import Collection, Iterator
from html import escape
from importlib.resources import files
from itertools import groupby, islice

from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.evaluation.differences import (
    RANKED_BY,
    Differences,
    Example,
    Side,
    examples_of,
    faulty_sentences,
    worst_sentences,
)
from ccg_rnng.evaluation.pairing import is_parsed
from ccg_rnng.evaluation.report import Confusion, Report
from ccg_rnng.formats.nodes import is_derivation
from ccg_rnng.formats.pictures.layout import aligned, lay_out
from ccg_rnng.formats.pictures.svg import marked_svg
from ccg_rnng.formats.words import printable
from ccg_rnng.tree import Tree

WORST = 20
_CONFUSIONS_SHOWN, _EXAMPLES_SHOWN = 10, 20

_ITEMS = dict(zip(RANKED_BY, ("dependencies", "supertags", "brackets"), strict=True))
_COLOURS = {"gold": "#ffe58f", "predicted": "#c3e0ff"}
# Longer sentences' trees, and longer lists, start folded away.
_MOST_WORDS_SHOWN, _MOST_DEPENDENCIES_SHOWN = 40, 15


def error_page(report: Report, worst: int = WORST) -> str:
    """The sentences with the most errors, gold beside predicted, with the differences marked."""
    if worst < 1:
        raise CcgRnngError("the page must show at least one sentence")
    sentences = worst_sentences(report, worst)
    examples = examples_of(report, (report.confusions or [])[:_CONFUSIONS_SHOWN], _EXAMPLES_SHOWN)
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    colours = "".join(f".{name} {{ background: {colour} }}\n" for name, colour in _COLOURS.items())
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>Parsing errors</title>\n<style>\n{style}{colours}</style>\n</head>\n<body>",
        *_summary(report, len(sentences)),
        *_confusion_table(examples),
        *(part for sentence in sentences for part in _section(report, sentence)),
        *_confusion_sections(examples, {sentence.number for sentence in sentences}),
        "</body>\n</html>\n",
    ]
    return "\n".join(parts)


def _summary(report: Report, shown: int) -> Iterator[str]:
    keys = [key for key in RANKED_BY if key in report.by_sentence]
    order = ", then in ".join(_ITEMS[key] for key in keys)
    yield "<h1>Parsing errors</h1>"
    yield f"<p>Sentences with errors: {len(faulty_sentences(report)):,} of "
    yield f"{report['sentences']:,}."
    if shown:
        yield f"Shown here: {shown:,}, those with the most errors in {order}."
        yield 'The marks show what is <span class="gold">only in the gold standard</span> and '
        yield '<span class="predicted">only in the prediction</span>.'
    figures = ((key, report.figures[key]) for key in (*keys, "coverage"))
    headline = ", ".join(f"{key} {value:.2f}" for key, value in figures if value is not None)
    yield "</p>"
    yield _folded(f"The whole report: {headline}", f"<pre>{escape(str(report))}</pre>", False)


def _confusion_table(examples: dict[Confusion, list[Example]]) -> Iterator[str]:
    if not examples:
        return
    yield '<section id="confusions">\n<h2>The commonest wrong supertags</h2>'
    yield "<table>\n<tr><th>Words</th><th>Gold</th><th>Predicted</th><th>Such as</th></tr>"
    for rank, (confusion, found) in enumerate(examples.items(), 1):
        words = dict.fromkeys(each.words[at] for each in found for at in each.positions)
        link = f'<a href="#confusion-{rank}">{", ".join(map(_word, islice(words, 3)))}</a>'
        cells = (f"{confusion.words:,}", *_categories(confusion), link)
        yield f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
    yield "</table>\n</section>"


def _confusion_sections(
    examples: dict[Confusion, list[Example]], drawn: Collection[int]
) -> Iterator[str]:
    """`drawn` has the numbers of the sentences that the page shows in full."""
    for rank, (confusion, found) in enumerate(examples.items(), 1):
        yield f'<section id="confusion-{rank}">'
        yield f"<h2>{' taken for '.join(_categories(confusion))}</h2>"
        shown = sum(len(example.positions) for example in found)
        yield f'<p class="counts">{shown:,} of its {confusion.words:,} words.'
        yield '<a href="#confusions">All confusions</a></p>\n<table>'
        for number, words, positions in found:
            name = f'<a href="#sentence-{number}">{number}</a>' if number in drawn else number
            marked = (
                f"<mark>{_word(word)}</mark>" if at in positions else _text(word)
                for at, word in enumerate(words)
            )
            yield f'<tr><th>{name}</th><td dir="auto">{" ".join(marked)}</td></tr>'
        yield "</table>\n</section>"


def _categories(confusion: Confusion) -> tuple[str, str]:
    return (
        f'<code class="gold">{_text(confusion.gold)}</code>',
        f'<code class="predicted">{_text(confusion.predicted)}</code>',
    )


def _section(report: Report, sentence: Differences) -> Iterator[str]:
    gold, predicted = sentence.gold, sentence.predicted
    name = gold.analysis.notes.get("id", sentence.number)
    name = "" if str(name) == str(sentence.number) else f" <small>ID {_text(name)}</small>"
    yield f'<section id="sentence-{sentence.number}">\n<h2>Sentence {sentence.number}{name}</h2>'
    yield f'<p class="counts">{" ".join(_counts(report, sentence))}</p>'
    yield f'<p class="words">{" ".join(_words(sentence))}</p>'
    if rows := list(_dependency_rows(sentence)):
        header = "<tr><th>Functor</th><th>Only in gold</th><th>Only in the prediction</th></tr>"
        table = "\n".join(['<div class="wide"><table>', header, *rows, "</table></div>"])
        yield _folded("Dependencies that differ", table, len(rows) <= _MOST_DEPENDENCIES_SHOWN)
    if pictures := "\n".join(_pictures({"gold": gold, "predicted": predicted}, report.rules)):
        is_short = len(sentence.words) <= _MOST_WORDS_SHOWN
        yield _folded("Trees", f'<div class="wide trees">\n{pictures}\n</div>', is_short)
    yield "</section>"


def _counts(report: Report, sentence: Differences) -> Iterator[str]:
    if not is_parsed(parse := sentence.predicted.analysis):
        yield f"<strong>Not parsed: {_text(parse.notes.get('status', 'no-parse'))}.</strong>"
    for key, items in _ITEMS.items():
        if key in report.by_sentence:
            counts = report.by_sentence[key][sentence.index]
            spurious = counts.predicted - counts.matched
            rest = f", and {spurious} spurious" if spurious and items != "supertags" else ""
            yield f"{items.capitalize()}: {counts.matched} of {counts.gold} right{rest}."


def _words(sentence: Differences) -> Iterator[str]:
    """Under a word with the wrong category stand the gold one and the predicted one."""
    for position in range(max(sentence.words, default=-1) + 1):
        word = _word(sentence.words.get(position, "…"))
        below = "".join(
            f'<code class="{name}" title="{name}">{_text(side.categories[position])}</code>'
            for name, side in (("gold", sentence.gold), ("predicted", sentence.predicted))
            if position in side.categories
        )
        yield f'<span title="word {position + 1}">{word}{below}</span>'


def _dependency_rows(sentence: Differences) -> Iterator[str]:
    """A row for each functor, so that a wrong argument stands beside the right one."""

    def word(position: int) -> str:
        return f"{_word(sentence.words.get(position, '…'))}<sub>{position + 1}</sub>"

    def cell(name: str, side: Side, functor: int) -> str:
        own = (each for each in side.dependencies if each.functor == functor)
        lines = (
            f"<code>{_text(category)}</code> "
            + " ".join(f'<span class="{name}">{d.slot} → {word(d.argument)}</span>' for d in group)
            for category, group in groupby(own, lambda each: each.category)
        )
        return f"<td>{'<br>'.join(lines)}</td>"

    gold, predicted = sentence.gold, sentence.predicted
    for functor in sorted({each.functor for each in gold.dependencies + predicted.dependencies}):
        cells = cell("gold", gold, functor) + cell("predicted", predicted, functor)
        yield f"<tr><td>{word(functor)}</td>{cells}</tr>"


def _pictures(sides: dict[str, Side], rules: RuleSet | None) -> Iterator[str]:
    trees = {
        name: side.analysis
        for name, side in sides.items()
        if isinstance(side.analysis, Tree) and is_parsed(side.analysis)
    }
    layouts = aligned([lay_out(tree, rules or RuleSet.load()) for tree in trees.values()])
    for (name, tree), layout in zip(trees.items(), layouts, strict=True):
        picture = marked_svg(layout, is_derivation(tree), sides[name].nodes, _COLOURS[name])
        caption = f'<figcaption class="{name}">{name.capitalize()}</figcaption>'
        yield f"<figure>\n{caption}\n{picture}</figure>"


def _folded(title: str, content: str, is_open: bool) -> str:
    return f"<details{' open' * is_open}>\n<summary>{title}</summary>\n{content}\n</details>"


def _word(word: str) -> str:
    return f"<bdi>{_text(word)}</bdi>"


def _text(text: object) -> str:
    return escape(printable(str(text)))
