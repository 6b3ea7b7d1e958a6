"""The view as one HTML page. `page.js` draws it, and writes users' words only as text."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from ccg_rnng.formats.words import printable
from ccg_rnng.surprisal.beam_view.analyses import Node, Step, tokens_of


def page(sentences: Sequence[Sequence[Step]]) -> str:
    template, style, script = (
        files(__package__).joinpath(f"page.{ending}").read_text("utf-8")
        for ending in ("html", "css", "js")
    )
    data = json.dumps([*map(_sentence, sentences)], separators=(",", ":"), allow_nan=False)
    title = printable(" ".join(step.row.word for step in sentences[0])) if sentences else ""
    # Inside a script element, only `<` can end it or change how it is read.
    data = data.replace("<", r"\u003c")
    return Template(template).substitute(title=escape(title), style=style, data=data, script=script)


def _sentence(steps: Sequence[Step]) -> dict[str, Any]:
    """Each distinct node is stored once, and analyses refer to it by number."""
    numbers: dict[Node, int] = {}
    records = [
        {
            "word": printable(step.row.word),
            "end": len(tokens_of(steps[:count])),
            "status": step.row.status,
            "syntactic": round(step.row.syntactic, 3),
            "lexical": round(step.row.lexical, 3),
            "languageModel": step.row.lm_surprisal if step.row.word else None,
            "beamSize": step.beam_size,
            "formerLeader": step.former_leader,
            "isWidened": step.is_widened,
            "lastIsPredicted": step.last_is_predicted,
            "categories": [
                [(category, round(share, 4)) for category, share in shares.items()]
                for shares in step.categories
            ],
            "analyses": [
                {
                    "rank": analysis.rank,
                    "probability": analysis.probability,
                    "parent": analysis.parent,
                    "start": analysis.start,
                    "nodes": [numbers.setdefault(node, len(numbers)) for node in analysis.nodes],
                }
                for analysis in step.analyses
            ],
        }
        for count, step in enumerate(steps, 1)
    ]
    return {"tokens": [*map(printable, tokens_of(steps))], "nodes": [*numbers], "steps": records}
