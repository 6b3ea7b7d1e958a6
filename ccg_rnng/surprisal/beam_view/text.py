"""The view as plain text."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ccg_rnng.formats.words import printable
from ccg_rnng.surprisal.beam_view.analyses import Step, tokens_of

_CATEGORIES_LISTED = 3
_SETTLED = 0.995  # it would print as 100%, and the brackets show it


def lines(steps: Sequence[Step]) -> Iterator[str]:
    tokens = tokens_of(steps)
    for step in steps:
        yield from map(
            printable, [_heading(step), *_analyses(step), *_categories(step, tokens), ""]
        )


def _heading(step: Step) -> str:
    row = step.row
    notes = [f"{row.surprisal:.1f} bits, {row.syntactic:.1f} syntactic"]
    if row.word and row.lm_surprisal is not None:
        notes.append(f"language model {row.lm_surprisal:.1f}")
    notes.append(f"{step.beam_size} in the {'wider ' * step.is_widened}beam")
    notes += [row.status] * (row.status != "ok")
    return f"{row.position}. {row.word or '(the end)'}   {'; '.join(notes)}"


def _analyses(step: Step) -> Iterator[str]:
    for analysis in step.analyses:
        origin = f"was {analysis.parent}" if analysis.parent else "new"
        yield f"{analysis.rank:5} {analysis.probability:6.1%}  {origin:7} {analysis}"


def _categories(step: Step, tokens: Sequence[str]) -> Iterator[str]:
    for position, shares in enumerate(step.categories):
        is_predicted = step.last_is_predicted and position == len(step.categories) - 1
        if is_predicted or max(shares.values(), default=1) < _SETTLED:
            listed = islice(shares.items(), _CATEGORIES_LISTED)
            choices = "  ".join(f"{category} {share:.0%}" for category, share in listed)
            yield f"      {tokens[position]}{' (predicted)' * is_predicted}: {choices}"
