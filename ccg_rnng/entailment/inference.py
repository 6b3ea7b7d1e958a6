"""From text to verdicts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ccg_rnng.ccg.category import Category
from ccg_rnng.entailment.deciding import MARGIN, Parses, decide
from ccg_rnng.entailment.limits import DEFAULT_LIMIT, DEFAULT_PARSES, MAX_SENTENCES
from ccg_rnng.entailment.problems import NEUTRAL, Problem
from ccg_rnng.entailment.prover import require_prover
from ccg_rnng.entailment.verdict import NO_FORMULA, NO_PARSE, Verdict
from ccg_rnng.entailment.wordnet import Thesaurus, wordnet_thesaurus
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.semantics.marks import is_asked
from ccg_rnng.text.sentences import split_sentences

if TYPE_CHECKING:
    from ccg_rnng.parser import Parser

_DECLARATIVE = Category.parse("S[dcl]")
_SEARCH_MARGIN = MARGIN + 1  # a parse may end nearer to the best than it once was
_PROBLEMS_AT_ONCE = 256


def entails(
    parser: "Parser",
    premises: str | Iterable[str],
    hypothesis: str,
    *,
    wordnet: bool | Thesaurus = False,
    parses: int = DEFAULT_PARSES,
    limit: int = DEFAULT_LIMIT,
) -> Verdict:
    """Whether the premises entail the hypothesis, contradict it, or are neutral.

    Each sentence may be read by any of its best few `parses`. `limit` is in Z3's own steps.
    """
    problem = Problem((premises,) if isinstance(premises, str) else tuple(premises), hypothesis)
    return next(entails_all(parser, [problem], wordnet=wordnet, parses=parses, limit=limit))


def entails_all(
    parser: "Parser",
    problems: Iterable[Problem],
    *,
    wordnet: bool | Thesaurus = False,
    parses: int = DEFAULT_PARSES,
    limit: int = DEFAULT_LIMIT,
) -> Iterator[Verdict]:
    """As `entails`, lazily, for each problem. Their sentences are parsed together."""
    require_prover()
    rules = parser.rules
    if not rules or _DECLARATIVE not in parser.model.grammar.labels:
        raise CcgRnngError(
            "this needs a model of CCGbank's grammar, with such categories as S[dcl]"
        )
    thesaurus = wordnet_thesaurus() if wordnet is True else wordnet or None

    def verdicts(batch: list[Problem]) -> Iterator[Verdict]:
        texts = [(_sentences(*each.premises), _sentences(each.hypothesis)) for each in batch]
        faults = [_fault(each, *sides) for each, sides in zip(batch, texts, strict=True)]
        sound = (sides for sides, fault in zip(texts, faults, strict=True) if not fault)
        sentences = list(dict.fromkeys(s for sides in sound for side in sides for s in side))
        found = parser.parse_all(sentences, nbest=parses, root=_DECLARATIVE, margin=_SEARCH_MARGIN)
        trees: dict[str, Parses] = {
            sentence: [each.tree for each in best.nbest]
            for sentence, best in zip(sentences, found, strict=True)
        }
        for (given, asked), fault in zip(texts, faults, strict=True):
            if fault:
                yield Verdict(NEUTRAL, NO_FORMULA, fault)
            elif failed := [each for each in given + asked if trees[each][0].failure]:
                yield Verdict(NEUTRAL, NO_PARSE, f"no parse as a declarative sentence: {failed[0]}")
            else:
                yield decide(
                    [trees[s] for s in given], [trees[s] for s in asked], rules, thesaurus, limit
                )

    remaining = iter(problems)
    batches = iter(lambda: list(islice(remaining, _PROBLEMS_AT_ONCE)), [])
    return (verdict for batch in batches for verdict in verdicts(batch))


def _sentences(*texts: str) -> list[str]:
    return [str(sentence) for text in texts for sentence in split_sentences(text)]


def _fault(problem: Problem, premises: list[str], hypothesis: list[str]) -> str:
    if not hypothesis:
        return "the hypothesis is blank"
    if not all(map(_sentences, problem.premises)):
        return "a premise is blank"
    if len(premises + hypothesis) > MAX_SENTENCES:
        return f"a problem may have {MAX_SENTENCES} sentences at most"
    question = next((each for each in premises + hypothesis if is_asked(each)), None)
    return f"a question is neither true nor false: {question}" if question else ""
