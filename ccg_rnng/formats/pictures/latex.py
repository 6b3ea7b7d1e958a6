"""Pictures as a LaTeX document, in which each tree is a `tabular` on a page of its own size."""

import re
from typing import Any

from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.formats.pictures.layout import VIOLATION, Box, caption, lay_out
from ccg_rnng.tree import Tree

PREAMBLE = r"""\documentclass{article}
\usepackage{color,iftex}
% To use a tabular in a paper, copy it with these three commands.
\newcommand\ccgcat[2]{\multicolumn{#1}{c}{\textsf{#2}}}
\newcommand\ccgrule[2]{\multicolumn{#1}{c}{\hrulefill\raisebox{-.4ex}[0pt][0pt]{\scriptsize#2}}}
\newcommand\ccgfault[1]{\multicolumn{#1}{c}{\color{red}\hrulefill\raisebox{-.6ex}[0pt][0pt]{$*$}}}
\ifPDFTeX % which has no Japanese or emoji: show each such character's code
  \usepackage[T1]{fontenc}
  \makeatletter
  \def\ccg@code#1 (#2)#3\relax{\texttt{[#2]}}
  \def\UTFviii@undefined@err#1{%
    \protected@edef\ccg@name{\expandafter\UTFviii@splitcsname\string#1\relax}%
    \expandafter\ccg@code\ccg@name\relax}
  \makeatother
\fi
\ifLuaTeX \let\pdfpagewidth\pagewidth \let\pdfpageheight\pageheight \fi
\newenvironment{ccgpage}{\setbox0\hbox\bgroup}{\egroup
  \pdfpagewidth\dimexpr\wd0+2em \pdfpageheight\dimexpr\ht0+\dp0+2em
  \shipout\vbox{\vskip\dimexpr1em-1in\moveleft\dimexpr1in-1em\box0}}
\begin{document}
"""
ENDING = "\\end{document}\n"

# TeX spans at most 255 columns, measures at most 16,383 points, and has little memory.
MAX_WORDS, MAX_CELLS, MAX_ROWS = 200, 1500, 120

_COMMANDS = {
    **{"⋆": r"$_\star$", "⋄": r"$_\diamond$", "×": r"$\times$"},  # a slash's modality
    **{character: "\\" + character for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*-`',"},  # no ligature, no argument
    "\\": r"$\backslash$",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "^": r"\^{}",
    "~": r"\~{}",
}
_SPECIAL = re.compile(r"[#$%&_{}\\<>|^~⋆⋄×]|^[\[*]|(?<=[-`',!?])[-`',]")


def write(tree: Tree[Any], rules: RuleSet) -> str:
    layout = lay_out(tree, rules)
    rows, words = layout.rows(), [*map(_escape, layout.words)]
    codes = sum(character > "\u017f" for word in words for character in word)
    if len(words) > MAX_WORDS or layout.width + 4 * codes > MAX_CELLS or len(rows) > MAX_ROWS:
        listed = "\n".join(words)
        return f"\n{_escape(caption(tree))}, too large to draw:\n{listed}\n\\clearpage\n"
    lines = [" & ".join(words) + r" \\[-1.4ex]"]
    for row in rows:
        lines.append(_row(row, [_bar(box) for box in row]) + r" \\")
        lines.append(_row(row, [_centred(box, box.label) for box in row]) + r" \\")
        if any(box.meaning for box in row):
            lines.append(_row(row, [_centred(box, box.meaning) for box in row]) + r" \\")
        lines[-1] = (
            lines[-1] + "[-1.4ex]" if row is not rows[-1] else lines[-1].removesuffix(r" \\")
        )
    table = "\n".join([rf"\begin{{tabular}}{{*{{{len(words)}}}{{c}}}}", *lines, r"\end{tabular}"])
    title = rf"\shortstack[l]{{\footnotesize {_escape(caption(tree))} \\[1ex]"
    return f"\n\\begin{{ccgpage}}{title}\n{table}\n}}\\end{{ccgpage}}\n"


def _centred(box: Box, text: str) -> str:
    return rf"\ccgcat{{{box.end - box.start}}}{{{_escape(text)}}}"


def _bar(box: Box) -> str:
    if box.rule == VIOLATION:
        return rf"\ccgfault{{{box.end - box.start}}}"
    return rf"\ccgrule{{{box.end - box.start}}}{{{_escape(box.rule)}}}"


def _row(row: list[Box], texts: list[str]) -> str:
    entries, filled = [], 0
    for box, text in zip(row, texts, strict=True):
        entries.append("&" * (box.start - filled) + text)
        filled = box.end
    return " & ".join(entries)


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda special: _COMMANDS[special[0]], text)
