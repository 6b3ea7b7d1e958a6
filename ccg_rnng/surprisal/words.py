"""From the measures of a treebank's tokens to one row for each word as it was displayed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, tee
from math import nan
from typing import Any, Protocol, cast

from ccg_rnng.branching.effort import CCG_COUNTS, CONSTITUENCY_COUNTS, effort_by_word
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.sentence import NO_CONTEXT, Context, Passage, Sentence, Window
from ccg_rnng.settings import CHOICES, Settings
from ccg_rnng.surprisal.measures import UNFINISHED, Measures
from ccg_rnng.text.sentences import split_sentences
from ccg_rnng.text.tokenizer import Tokenizer

TextOrTokens = str | Sequence[str]
"""Raw text, or the tokens of one sentence."""

MEASURES = ("surprisal", "status", "syntactic", "lexical", "entropy", "open_nodes", "actions")
_LOOKAHEAD = "lookahead_"


class Measurer(Protocol):
    """As much of a `Parser` as surprisal needs."""

    settings: Settings
    tokenizer: Tokenizer
    rules: RuleSet | None
    rule_names: list[str]
    has_grammar: bool = True

    def context_after(self, sentence: Sentence) -> Context: ...

    def token_measures(
        self,
        sentences: Iterable[Sequence[str]],
        /,
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        ends: bool = True,
    ) -> Iterator[list[Measures]]: ...


def window_of(settings: Settings, window: Window | None) -> Window:
    """None means the one that the model was trained with."""
    if window is None:
        return settings.window
    if window not in CHOICES["window"]:
        if not (str(window).isdecimal() and int(window) > 0):
            cause = "the window must be passage, sentence, or a number of words from 1"
            raise CcgRnngError(f"{cause}, not {window!r}")
        window = int(window)
    if window != "sentence" and not settings.language_model:
        raise CcgRnngError("a window is a language model's, and this model has none")
    return window


def new_passage(parser: Measurer, window: Window | None) -> Passage:
    return Passage(parser.context_after, window_of(parser.settings, window))


@dataclass(frozen=True, slots=True, kw_only=True)
class WordRow(Measures):
    """Of one displayed word, or of the end of a sentence if `word` is empty."""

    position: int
    word: str
    tokens: tuple[str, ...]
    part: int
    """Which of the text's sentences this is in, from 1."""
    entropy_reduction: float = nan
    lookahead: dict[str, float] = field(default_factory=dict)
    """The effort counts of the whole sentence's best parse, if they were asked for."""
    has_grammar: bool = True

    def as_dict(self) -> dict[str, Any]:
        """The row as the command prints it, ready for a data frame."""
        values = {"position": self.position, "word": self.word, **measures_of([self])}
        return {**values, "part": self.part, **closing_measures_of([self])}


def measure_columns(rule_names: Iterable[str], has_grammar: bool) -> list[str]:
    if not has_grammar:
        return ["surprisal", "status"]
    return [*MEASURES, "tokens", *(f"rule_{name}" for name in rule_names)]


def measures_of(rows: Sequence[WordRow]) -> dict[str, Any]:
    """The value in each of the `measure_columns` for a stretch of words."""
    if not rows[0].has_grammar:
        return {"surprisal": _of_language_model(rows)["lm_surprisal"], "status": "ok"}
    tokens = " ".join(token for row in rows for token in row.tokens)
    total = _total(rows, rows[0].rules)
    rules = total.pop("rules")
    values = [*total.values(), tokens, *rules.values()]
    return dict(zip(measure_columns(rules, True), values, strict=True))


def closing_columns(parser: Measurer, effort: bool) -> list[str]:
    """These come last in every table, so that no other column's place depends on them."""
    _require_parses(parser, effort)
    counts = CCG_COUNTS if parser.settings.derivations else CONSTITUENCY_COUNTS
    return [
        *["entropy_reduction"] * parser.has_grammar,
        *["lm_surprisal", "lm_entropy"] * bool(parser.settings.language_model),
        *(_LOOKAHEAD + name for name in counts if effort),
    ]


def closing_measures_of(rows: Sequence[WordRow]) -> dict[str, float]:
    """The value in each of the `closing_columns` for a stretch of words."""
    values = _of_language_model(rows)
    if rows[0].has_grammar:
        values = {"entropy_reduction": sum(row.entropy_reduction for row in rows), **values}
    for name in rows[0].lookahead:
        values[_LOOKAHEAD + name] = sum(row.lookahead[name] for row in rows)
    return values


def divide(
    tokenizer: Tokenizer, text: TextOrTokens, file: str | None = None, line: int | None = None
) -> list[Sentence]:
    """A text's sentences, words and tokens. `file` and `line` are for messages."""
    if not isinstance(text, str):
        return [tokenizer.sentence(text)] if text else []
    try:
        return list(map(tokenizer.sentence, split_sentences(text)))
    except CcgRnngError as error:
        raise CcgRnngError(error.cause, file, line) from None


def measure(
    parser: Measurer,
    texts: Iterable[list[Sentence]],
    beam: int | None,
    word_beam: int | None,
    effort: bool = False,
) -> Iterator[list[WordRow]]:
    """For each text, a row for each displayed word and one for the end of each sentence.

    The sentences come with their contexts. It holds only what search has read ahead.
    """
    behind, *copies = tee(texts, 3 if effort else 2)
    ahead = list(map(chain.from_iterable, copies))
    measured = parser.token_measures(ahead[0], beam, word_beam)
    parses = None
    _require_parses(parser, effort)
    if effort:  # of the tree that `parse` gives
        alone = (replace(sentence, context=NO_CONTEXT) for sentence in ahead[1])
        parses = cast(Any, parser).parse_all(alone, beam, word_beam)
    for text in behind:
        rows = []
        for part, sentence in enumerate(text, 1):
            found = sentence_rows(
                sentence, next(measured), parser.rule_names, part, parser.has_grammar
            )
            if parses:
                sizes = [len(row.tokens) for row in found]
                counts = effort_by_word(next(parses).tree, sizes, parser.rules)
                found = [replace(row, lookahead=c) for row, c in zip(found, counts, strict=True)]
            rows += found
        yield rows


def sentence_rows(
    sentence: Sentence,
    measures: Iterable[Measures],
    rule_names: Sequence[str],
    part: int = 1,
    has_grammar: bool = True,
) -> list[WordRow]:
    """From the measures of one sentence's tokens, and of its end."""
    rows, remaining, entropy = [], iter(measures), 0.0
    for position, (word, tokens) in enumerate([*sentence.words, ("", ())], 1):
        steps = list(islice(remaining, len(tokens) or 1))
        total = _total(steps, rule_names)
        # Where no analysis finished, the beam is lost and not narrowed. `max` keeps a first NaN.
        fall = 0.0 if total["status"] in UNFINISHED else max(entropy - total["entropy"], 0.0)
        total |= {
            "entropy_reduction": fall,
            "has_grammar": has_grammar,
            **_of_language_model(steps),
        }
        rows.append(WordRow(position=position, word=word, tokens=tokens, part=part, **total))
        entropy = total["entropy"]
    return rows


def _require_parses(parser: Measurer, effort: bool) -> None:
    if effort and not parser.has_grammar:
        raise CcgRnngError("effort is counted in a parse, and a language model alone has none")


def _of_language_model(steps: Sequence[Measures]) -> dict[str, Any]:
    """It gives a sentence's end no value, which must not spoil the words'."""
    if steps[0].lm_surprisal is None:
        return {}
    words: Sequence[Any] = [s for s in steps if not isinstance(s, WordRow) or s.word] or steps
    total = sum(word.lm_surprisal for word in words)
    return {"lm_surprisal": total, "lm_entropy": words[-1].lm_entropy}


def _total(steps: Sequence[Measures], rule_names: Iterable[str]) -> dict[str, Any]:
    """Costs and counts add up. Entropy and open nodes are those of the beam after the last step."""
    last = steps[-1]
    actions = sum(step.actions for step in steps)
    rules = dict.fromkeys(rule_names, 0.0 * actions)  # NaN where the sentence went unmeasured
    for step in steps:
        for name, count in step.rules.items():
            rules[name] += count
    return {
        "surprisal": sum(step.surprisal for step in steps),
        "status": next((step.status for step in steps if step.status != "ok"), "ok"),
        "syntactic": sum(step.syntactic for step in steps),
        "lexical": sum(step.lexical for step in steps),
        "entropy": last.entropy,
        "open_nodes": last.open_nodes,
        "actions": actions,
        "rules": rules,
    }
