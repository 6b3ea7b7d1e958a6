"""The English templates, on derivations of the kinds that parsers give."""

import pytest
from nltk.sem import Assignment, Model, Valuation
from nltk.sem.logic import Expression

from ccg_rnng import Templates, formula, logical_form, write_treebank
from tests.semantics.derivations import RULES, derivation

ENGLISH = Templates.load("english")
IV, TV = r"S[dcl]\NP", r"(S[dcl]\NP)/NP"
EVERY_OWL, NO_OWL, AN_OWL = (f"< ? {word}:NP[nb]/N owl:N >" for word in ("every", "no", "an"))
DOES = r"does:(S[q]/(S[b]\NP))/NP"


def coordinated(label, left, conjunction, right):
    return f"< {label} {left} < {label}[conj] {conjunction} {right} > >"


def nouns(left, conjunction, right):
    return coordinated("N", left, conjunction, right)


KIM_AND_LEE = f"< ? < NP {nouns('Kim:N', 'and:conj', 'Lee:N')} > sang:{IV} >"
FORMS = {
    f"< ? < NP Nobody:N > < ? saw:{TV} < NP anything:N > > >": (
        "-exists x.(person(x) & exists y.(thing(y) & saw(x,y)))"
    ),
    f"< ? < NP Everyone:N > sang:{IV} >": "all x.(person(x) -> sang(x))",
    f"< ? {NO_OWL} < ? saw:{TV} < ? any:NP/N mouse:N > > >": (
        "-exists x.(owl(x) & exists y.(mouse(y) & saw(x,y)))"
    ),
    f"< ? < ? Not:NP/NP {EVERY_OWL} > sang:{IV} >": "-all x.(owl(x) -> sang(x))",
    f"< ? {NO_OWL} {coordinated(IV, f'sang:{IV}', 'or:conj', f'left:{IV}')} >": (
        "-exists x.(owl(x) & (sang(x) | left(x)))"
    ),
    f"< ? we:NP < ? {coordinated(TV, f'saw:{TV}', 'and:conj', f'fed:{TV}')} {AN_OWL} > >": (
        "exists x.(owl(x) & (saw(we,x) & fed(we,x)))"
    ),
    rf"< ? {AN_OWL} < ? sang:{IV} < ({IV})\({IV}) and:conj left:{IV} > > >": (
        "exists x.(owl(x) & (sang(x) & left(x)))"
    ),
    KIM_AND_LEE: "exists x.(kim(x) & sang(x)) & exists x.(lee(x) & sang(x))",
    "< ? < NP "
    + nouns("< ? old:N/N owls:N >", ",:,", nouns("mice:N", "or:conj", "nobody:N"))
    + f" > sang:{IV} >": (
        "exists x.(old(x) & owls(x) & sang(x))"
        " & (exists x.(mice(x) & sang(x)) | -exists x.(person(x) & sang(x)))"
    ),
    f"< ? < ? Neither:NP/NP {coordinated('NP', 'he:NP', 'nor:conj', 'she:NP')} > sang:{IV} >": (
        "-(sang(he) | sang(she))"
    ),
    rf"< ? we:NP < ? wo:({IV})/(S[b]\NP) sing:S[b]\NP > >": "will(sing(we))",
    rf"< ? < ? {DOES} {EVERY_OWL} > sing:S[b]\NP >": "all x.(owl(x) -> sing(x))",
    r"< ? < ? Is:(S[q]/(S[adj]\NP))/NP she:NP > old:S[adj]\NP >": "old(she)",
    rf"< ? < ? < (S[q]/(S[b]\NP))/NP {DOES} n't:S\S > she:NP > sing:S[b]\NP >": "-sing(she)",
    rf"< ? Who:S[wq]/({IV}) sang:{IV} >": r"\x.sang(x)",
    r"< ? < ? Which:(S[wq]/(S[q]/NP))/N mouse:N >"
    rf" < ? < ? {DOES} {EVERY_OWL} > hunt:(S[b]\NP)/NP > >": (
        r"\x.(mouse(x) & all y.(owl(y) -> hunt(y,x)))"
    ),
}


@pytest.mark.parametrize(("text", "form"), FORMS.items(), ids=FORMS.values())
def test_forms(text, form):
    tree = derivation(text)
    assert logical_form(tree, RULES, ENGLISH) == Expression.fromstring(form)
    noted = ENGLISH.applied_to(tree, RULES)
    assert noted == tree
    assert formula(noted, RULES) == formula(noted, RULES, ENGLISH) == formula(tree, RULES, ENGLISH)


def test_two_names_are_two_individuals():
    world = Valuation([("kim", {"k"}), ("lee", {"l"}), ("sang", {"k", "l"})])
    form = logical_form(derivation(KIM_AND_LEE), RULES, ENGLISH)
    assert Model(world.domain, world).satisfy(form, Assignment(world.domain)) is True


def test_a_words_own_meaning_stays_when_it_changes_type():
    tree = derivation(f"< ? < NP nobody:N > sang:{IV} >").fold(
        lambda node, below: type(node)(
            node.label,
            tuple(below),
            node.word,
            {"meaning": "bore"} if node.word == "nobody" else {},
        )
    )
    assert formula(tree, RULES, ENGLISH) == "exists x1.(bore(x1) & sang(x1))"


def test_convert_writes_formulas_when_given_templates(cli, tmp_path):
    write_treebank([derivation(f"< ? {EVERY_OWL} sang:{IV} >")], "auto", tmp_path / "a.auto")
    result = cli("convert", tmp_path / "a.auto", "--templates", "english")
    assert result.stdout == "all x1.(owl(x1) -> sang(x1))\n"


def test_parse_takes_templates(cli, trained):
    result = cli("parse", "english", "--templates", "english", input="Every owl sang.\n")
    assert result.stdout == "all x1.(owl(x1) -> sang(x1))\n"
    result = cli("parse", trained(grammar="cfg"), "--templates", "english", input="Owls sang.\n")
    assert result.exit_code == 2
    assert "needs a model that gives CCG" in result.stderr
