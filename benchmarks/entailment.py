"""Measure a model's meanings: how many are first-order, what they prove, and how quickly.

    python benchmarks/entailment.py english
    python benchmarks/entailment.py english-roberta --only sick fracas

`coverage` counts the declaratives whose formula is closed and first-order. `cases`, `fracas` and
`sick` give accuracy, and problems a CPU second on one thread, parsing included.

The data is read from $CCG_RNNG_DATA, or from ../shared/data. It needs Z3 and WordNet.
"""

import argparse
import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ccg_rnng import (
    NoFormula,
    Parser,
    Templates,
    entails_all,
    formula,
    read_problems,
    read_treebank,
)
from ccg_rnng.entailment.scores import Scores, by_section
from ccg_rnng.entailment.wordnet import wordnet_thesaurus
from ccg_rnng.semantics.logical_forms import first_order_formula
from ccg_rnng.semantics.marks import is_asked

DATA = Path(os.environ.get("CCG_RNNG_DATA", Path(__file__).parents[2] / "shared" / "data"))
# Those on which ccg2lambda reports: all but anaphora, ellipsis and temporal reference.
SIX_SECTIONS = ("1", "2", "5", "6", "8", "9")


def decided(parser, name, problems, **options):
    started = time.process_time()
    verdicts = list(entails_all(parser, problems, **options))
    rate = len(problems) / (time.process_time() - started)
    answers, statuses = (
        [each.answer for each in verdicts],
        Counter(each.status for each in verdicts),
    )
    print(f"{name}: {Scores.of(problems, answers)}; {rate:.1f} a CPU second; {dict(statuses)}")
    return answers


def cases(parser, options):
    decided(parser, "cases", read_problems(DATA.parent / "cases" / "meanings.jsonl"))


def sick(parser, options):
    problems = read_problems(options.sick)
    decided(parser, f"{options.sick.name}, with WordNet", problems, wordnet=wordnet_thesaurus())
    decided(parser, f"{options.sick.name}, without", problems)


def fracas(parser, options):
    problems = [each for each in read_problems(options.fracas) if each.label]
    answers = decided(parser, options.fracas.name, problems)
    for section, scores in by_section(problems, answers).items():
        print(f"  {section}: {scores}")
    six = [p if p.section[0] in SIX_SECTIONS else p._replace(label=None) for p in problems]
    print(f"  Sections {', '.join(SIX_SECTIONS)}: {Scores.of(six, answers)}")


def coverage(parser, options):
    events, english = Templates.load("events"), Templates.load("english")
    for name in ("masc/dev", "genia/dev.ptb"):
        sentences, counts = [tree.words for tree in read_treebank(DATA / name)], Counter()
        for parse in parser.parse_all(sentences):
            if str(parse.tree.label) == "S[dcl]" and not is_asked(" ".join(parse.tree.words)):
                counts["declaratives"] += 1
                for key, form, templates in (
                    ("closed and first-order in events", first_order_formula, events),
                    ("with a form in english", formula, english),
                ):
                    with suppress(NoFormula):
                        form(parse.tree, parser.rules, templates)
                        counts[key] += 1
        print(f"{name}: {len(sentences)} sentences, {dict(counts)}")


MEASURES = {measure.__name__: measure for measure in (cases, fracas, sick, coverage)}

if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("model")
    arguments.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    arguments.add_argument("--sick", type=Path, default=DATA / "sick" / "SICK_trial.txt")
    arguments.add_argument("--fracas", type=Path, default=DATA / "fracas" / "fracas-odd.xml")
    options = arguments.parse_args()
    parser = Parser.load(options.model, "cpu", threads=1)
    for name in options.only:
        MEASURES[name](parser, options)
