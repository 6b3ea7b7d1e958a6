"""Perfect parses score 100 against dependency files written out from CCGbank's conventions."""

import pytest

from ccg_rnng import evaluate, read_dependencies
from ccg_rnng.formats.dependencies import parg_dependencies
from ccg_rnng.semantics.logical_forms import formula
from tests.semantics.derivations import RULES, derivation

TO, TV = r"(S[to]\NP)/(S[b]\NP)", r"(S[dcl]\NP)/NP"


def takes(form, complement):
    return rf"(S[{form}]\NP)/(S[{complement}]\NP)"


def verbs(*chain):
    """Owls, then verbs that each take the next, given as a word and its form."""
    text = rf"{chain[-2]}:S[{chain[-1]}]\NP"
    for at in reversed(range(0, len(chain) - 2, 2)):
        text = f"< ? {chain[at]}:{takes(chain[at + 1], chain[at + 3])} {text} >"
    return f"< ? owls:NP {text} >"


# A derivation, and its lines of .parg: argument, functor, category, slot and the two words.
SENTENCES = {
    "to": (
        verbs("try", "dcl", "to", "to", "hunt", "b"),
        rf"""0 1 {takes("dcl", "to")} 1 owls try
            2 1 {takes("dcl", "to")} 2 to try
            3 2 {TO} 2 hunt to
            0 3 S[b]\NP 1 owls hunt""",
    ),
    "have been": (
        verbs("may", "dcl", "have", "b", "been", "pt", "seen", "pss"),
        rf"""0 1 {takes("dcl", "b")} 1 owls may
            2 1 {takes("dcl", "b")} 2 have may
            3 2 {takes("b", "pt")} 2 been have
            4 3 {takes("pt", "pss")} 2 seen been
            0 4 S[pss]\NP 1 owls seen""",
    ),
    "going to be": (
        verbs("are", "dcl", "Going", "ng", "to", "to", "be", "b", "late", "adj"),
        rf"""0 1 {takes("dcl", "ng")} 1 owls are
            2 1 {takes("dcl", "ng")} 2 Going are
            3 2 {takes("ng", "to")} 2 to Going
            4 3 {TO} 2 be to
            5 4 {takes("b", "adj")} 2 late be
            0 5 S[adj]\NP 1 owls late""",
    ),
    "a finite auxiliary and a verb that is none keep their subjects": (
        verbs("have", "dcl", "kept", "pt", "calling", "ng"),
        rf"""0 1 {takes("dcl", "pt")} 1 owls have
            2 1 {takes("dcl", "pt")} 2 kept have
            0 2 {takes("pt", "ng")} 1 owls kept
            3 2 {takes("pt", "ng")} 2 calling kept
            0 3 S[ng]\NP 1 owls calling""",
    ),
    "have as a main verb": (
        rf"< ? owls:NP < ? do:{takes('dcl', 'b')} < ? have:(S[b]\NP)/NP ears:NP > > >",
        rf"""0 1 {takes("dcl", "b")} 1 owls do
            2 1 {takes("dcl", "b")} 2 have do
            0 2 (S[b]\NP)/NP 1 owls have
            3 2 (S[b]\NP)/NP 2 ears have""",
    ),
    "an infinitive after a noun": (
        rf"< ? plans:NP < NP\NP < ? to:{TO} leave:S[b]\NP > > >",
        f"2 1 {TO} 2 leave to",
    ),
    "an infinitive with a gap keeps its object": (
        rf"< ? mice:NP < NP\NP < ? to:{TO} eat:(S[b]\NP)/NP > > >",
        rf"""2 1 {TO} 2 eat to
            0 2 (S[b]\NP)/NP 2 mice eat""",
    ),
    "a finite verb after a noun": (
        rf"< ? owls:NP < NP\NP < ? eat:{TV} mice:NP > > >",
        f"2 1 {TV} 2 mice eat",
    ),
    "a bare verb after a noun": (r"< ? owls:NP < NP\NP hunt:S[b]\NP > >", ""),
    "a part with no index": (
        rf"< ? what:NP/(S[dcl]_9/NP)_9 < S[dcl]/NP < S/(S\NP) owls:NP > eat:{TV} > >",
        f"""2 0 NP/(S[dcl]/NP) 1 eat what
            1 2 {TV} 1 owls eat
            0 2 {TV} 2 what eat""",
    ),
}


@pytest.mark.parametrize(("text", "lines"), SENTENCES.values(), ids=SENTENCES)
def test_a_perfect_parse_matches_the_parg(tmp_path, text, lines):
    tree = derivation(text)
    parg = f'<s id=""> {len(tree.words) - 1}\n{lines}\n<\\s>\n'
    (tmp_path / "gold.parg").write_text(parg)
    report = evaluate(read_dependencies(tmp_path / "gold.parg"), [tree])
    [matches] = report.by_sentence["dependency_f1"]
    assert matches.matched == matches.gold == matches.predicted == len(lines.splitlines())

    def rows(text):
        return sorted(line.split() for line in text.splitlines() if line)

    assert rows(parg_dependencies(tree, RULES)) == rows(parg)


def test_the_subjects_that_candc_keeps_are_not_scored(tmp_path):
    (tmp_path / "gold.deps").write_text(
        rf"""try_2 {takes("dcl", "to")} 1 owls_1
        try_2 {takes("dcl", "to")} 2 to_3
        to_3 {TO} 1 owls_1
        to_3 {TO} 2 be_4
        be_4 {takes("b", "adj")} 1 owls_1
        be_4 {takes("b", "adj")} 2 quiet_5
        quiet_5 S[adj]\NP 1 owls_1"""
    )
    tree = derivation(verbs("try", "dcl", "to", "to", "be", "b", "quiet", "adj"))
    raw = list(read_dependencies(tmp_path / "gold.deps"))
    assert evaluate(raw, [tree])["dependency_f1"] == evaluate([tree], raw)["dependency_f1"] == 100


def test_logical_forms_keep_their_subjects():
    assert formula(derivation(SENTENCES["have been"][0]), RULES) == "may(have(been(seen)),owls)"
    infinitive = derivation(SENTENCES["an infinitive after a noun"][0])
    assert formula(infinitive, RULES) == "_shift(to(leave),plans)"
