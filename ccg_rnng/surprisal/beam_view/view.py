"""A view of the beam, and the forms in which it is written."""

import json
from dataclasses import dataclass
from html import escape

from ccg_rnng.surprisal.beam_view.analyses import Step
from ccg_rnng.surprisal.beam_view.page import page
from ccg_rnng.surprisal.beam_view.text import lines


@dataclass(frozen=True, repr=False)
class BeamView:
    """`print` gives it as text, and a notebook shows the page."""

    sentences: list[list[Step]]
    """For each, a step for each displayed word and one for the end."""

    def __str__(self) -> str:
        return "\n".join(line for steps in self.sentences for line in lines(steps))

    def __repr__(self) -> str:
        return f"<BeamView of {len(self.sentences)} sentence(s)>"

    def to_json(self) -> str:
        """A line for each sentence."""
        records = ({"steps": [step.as_dict() for step in steps]} for steps in self.sentences)
        return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)

    def to_html(self) -> str:
        """One page, which loads nothing else."""
        return page(self.sentences)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and keys apart from the notebook's.
        style = "width: 100%; height: 820px; border: 0"
        frame = f'title="The beam, word by word" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{escape(self.to_html())}"></iframe>'
