"""A user's own file of templates."""

import pytest
from nltk.sem.logic import Expression

from ccg_rnng import Templates, formula, logical_form, write_treebank
from tests.semantics.derivations import RULES, derivation

MONTAGUE = r"""
[terms]
SOME = '\N P.exists x.(N(x) & P(x))'
[words."a an"]
'NP/N' = 'SOME'
[words.no]
'NP/N' = '\N P.-SOME(N,P)'
[words.nobody]
'NP' = '\P.-SOME(person,P)'
[words.and]
conj = '\L R.(L & R)'
[words.or]
conj = '\L R.(L | R)'
[categories]
'N' = '\x.LEMMA(x)'
'S\NP' = '\Q.Q(\x.LEMMA(x))'
[changes]
'N => NP' = 'SOME'
[coordination]
'S\NP' = '\V Q.Q(\x.V(\P.P(x)))'
"""
TEMPLATES, IV = Templates(MONTAGUE), r"S[dcl]\NP"
FORMS = {
    f"< ? < ? An:NP[nb]/N owl:N > sang:{IV} >": "exists x.(owl(x) & sang(x))",
    f"< ? < NP Nobody:N > sang:{IV} >": "-exists x.(person(x) & sang(x))",
    f"< ? < ? no:NP/N owl:N > < {IV} sang:{IV} < {IV}[conj] or:conj left:{IV} > > >": (
        "-exists x.(owl(x) & (sang(x) | left(x)))"
    ),
    rf"< ? < ? an:NP/N owl:N > < ? sang:{IV} < ({IV})\({IV}) and:conj left:{IV} > > >": (
        "exists x.(owl(x) & (sang(x) & left(x)))"
    ),
    f"< ? < NP < N Kim:N < N[conj] and:conj Lee:N > > > sang:{IV} >": (
        "exists x.(kim(x) & sang(x)) & exists x.(lee(x) & sang(x))"
    ),
}


@pytest.mark.parametrize(("text", "form"), FORMS.items(), ids=FORMS.values())
def test_forms(text, form):
    tree = derivation(text)
    assert logical_form(tree, RULES, TEMPLATES) == Expression.fromstring(form)
    noted = TEMPLATES.applied_to(tree, RULES)
    assert noted == tree
    assert formula(noted, RULES) == formula(tree, RULES, TEMPLATES)


def test_a_words_own_meaning_stays_when_it_changes_type():
    tree = derivation(f"< ? < NP nobody:N > sang:{IV} >").fold(
        lambda node, below: type(node)(
            node.label,
            tuple(below),
            node.word,
            {"meaning": "bore"} if node.word == "nobody" else {},
        )
    )
    assert formula(tree, RULES, TEMPLATES) == "exists x1.(bore(x1) & sang(x1))"


@pytest.mark.parametrize(
    ("format", "line"),
    [
        ("lambda", "exists x1.(owl(x1) & sang(x1))"),
        ("tptp", "fof('1', axiom, ? [X1] : (owl_x(X1) & sang_x(X1)))."),
    ],
)
def test_convert_takes_a_file(cli, tmp_path, format, line):
    (tmp_path / "mine.toml").write_text(MONTAGUE)
    write_treebank([derivation(next(iter(FORMS)))], "auto", tmp_path / "a.auto")
    options = "--templates", tmp_path / "mine.toml", "--format", format
    assert cli("convert", tmp_path / "a.auto", *options).stdout.splitlines()[-1] == line
