"""The English grammar of meanings, construction by construction."""

import pickle

import pytest
from nltk.sem import Assignment, Model, Valuation
from nltk.sem.logic import Expression

from ccg_rnng import Lexicon, NoFormula, Templates, formula, logical_form, write_treebank
from ccg_rnng.semantics.distinct import new_meanings
from ccg_rnng.tree import failed_tree
from tests.semantics.derivations import RULES, C, derivation
from tests.semantics.english import derived

ENGLISH, EVENTS = Templates.load("english"), Templates.load("events")

SIMPLE = {
    # Determiners
    "every owl slept": "all x.(owl(x) -> sleep(x))",
    "all the owls slept": "all x.(owl(x) -> sleep(x))",
    "not all the owls slept": "-all x.(owl(x) -> sleep(x))",
    "none of the owls slept": "-exists x.(owl(x) & sleep(x))",
    "nobody saw any owl": "-exists x.(person(x) & exists y.(owl(y) & see(x,y)))",
    "any owl hunts": "all x.(owl(x) -> hunt(x))",
    "owls hunt": "all x.(owl(x) -> hunt(x))",
    "owls slept": "exists x.(owl(x) & sleep(x))",
    "the owls slept": "all x.(owl(x) -> sleep(x))",
    "Kim did not feed the owls": "-exists x.(owl(x) & feed(kim,x))",
    "Kim ate everything that Lee saw": "all x.(see(lee,x) -> eat(kim,x))",
    "Kim ate little meat": "-exists x.(much(x) & meat(x) & eat(kim,x))",
    "Kim only fed Bo": "feed(kim,bo) & all x.(feed(kim,x) -> (x = bo))",
    "some but not all owls slept": "exists x.(owl(x) & sleep(x)) & -all x.(owl(x) -> sleep(x))",
    "only Kim slept": "sleep(kim) & all x.(sleep(x) -> (x = kim))",
    "two owls slept": "exists x y.(-(x = y) & owl(x) & sleep(x) & owl(y) & sleep(y))",
    "most owls hunt": r"most(\x.owl(x),\x.hunt(x))",
    "at least two thirds of the owls hunt": r"share(2,3,\x.owl(x),\x.hunt(x))",
    "few owls sing": r"-many(\x.owl(x),\x.sing(x))",
    "Kim 's owl slept": "exists x.(have(kim,x) & owl(x) & sleep(x))",
    "Kim slept for two hours": (
        "exists x.(amount(x,2) & hour(x) & sleep(kim) & for(sleep(kim),x))"
    ),
    # Nouns and adjectives
    "Bo is an old owl": "old(bo) & owl(bo)",
    "Bo is a barn owl": "barn(bo) & owl(bo)",
    "Bo is a small elephant": "small(bo,elephant) & elephant(bo)",
    "Kim is an alleged thief": "alleged(kim,thief(kim))",
    "Kim is taller than Lee": "more_tall(kim,lee)",
    "there is no owl": "-exists x.owl(x)",
    # Coordination and apposition
    "Kim , Lee or Ann slept": "sleep(kim) | sleep(lee) | sleep(ann)",
    "neither Kim nor Lee slept": "-sleep(kim) & -sleep(lee)",
    "Kim neither sang nor danced": "-sing(kim) & -dance(kim)",
    "no owl sang or danced": "-exists x.(owl(x) & (sing(x) | dance(x)))",
    "every owl and mouse slept": "all x.(owl(x) -> sleep(x)) & all x.(mouse(x) -> sleep(x))",
    "Kim saw and fed an owl": "exists x.(owl(x) & see(kim,x) & feed(kim,x))",
    "Kim saw and Lee fed Bo": "see(kim,bo) & feed(lee,bo)",
    "Kim and Lee met": "exists x.(part(kim,x) & part(lee,x) & meet(x))",
    "the mayor , Kim slept": "exists x.(mayor(x) & (x = kim) & sleep(x))",
    # Verbs
    "Bo was fed by Kim": "feed(kim,bo)",
    "Bo was fed": "exists x.feed(x,bo)",
    "Kim gave Lee Bo": "give(kim,bo,lee)",
    "Kim gave Bo to Lee": "give(kim,bo,lee)",
    "Kim sang loudly": "sing(kim) & loudly(sing(kim))",
    "Kim promised Lee to leave": "promise(kim,lee,leave(kim))",
    "Kim persuaded Lee to leave": "persuade(kim,lee,leave(lee))",
    "Kim is easy to please": "easy(kim,exists x.please(x,kim))",
    "Kim knows that Lee left": "know(kim,leave(lee)) & leave(lee)",
    "Kim does not know that Lee left": "-know(kim,leave(lee)) & leave(lee)",
    "Lee left , Kim said": "say(kim,leave(lee))",
    "Kim seeks a unicorn": "seek(kim,exists x.(unicorn(x) & have(kim,x)))",
    # Operators
    "Kim must not leave": "must(-leave(kim))",
    "Kim can not leave": "-can(leave(kim))",
    "Kim sleeps only if Lee sings": "sleep(kim) -> sing(lee)",
    "Kim sleeps if and only if Lee sings": "(sing(lee) -> sleep(kim)) & (sleep(kim) -> sing(lee))",
    "Kim will leave if it rains": "rain -> will(leave(kim))",
    "Kim decided not to leave": "decide(kim,-leave(kim))",
    "Kim is not a farmer but a doctor": "-exists x.(farmer(x) & (kim = x)) & doctor(kim)",
    "if Kim who sang left , Lee slept": "sing(kim) & (leave(kim) -> sleep(lee))",
    "Kim sleeps unless Lee sings": "-sing(lee) -> sleep(kim)",
    # Anaphora
    "every owl fed itself": "all x.(owl(x) -> feed(x,x))",
    "Kim fed her": "feed(kim,she)",
    "every farmer loves his mother": (
        "all x.(farmer(x) -> exists y.(have(x,y) & mother(y) & love(x,y)))"
    ),
    "every farmer who owns a donkey feeds it": (
        "all x y.(farmer(x) & donkey(y) & own(x,y) -> feed(x,y))"
    ),
    "if Kim saw Lee , he left": "see(kim,lee) -> leave(he)",
    "every farmer sleeps if he sings": "all x.(farmer(x) -> (sing(x) -> sleep(x)))",
    "John sang and every farmer sleeps if he sings": (
        "sing(john) & all x.(farmer(x) -> (sing(x) -> sleep(x)))"
    ),
    "every owl sleeps if he sings": "all x.(owl(x) -> (sing(x) -> sleep(x)))",
    "John saw Mary and she left": "see(john,mary) & leave(mary)",
    "Mary sang and he left": "sing(mary) & leave(he)",
    "John sang and it left": "sing(john) & leave(it)",
    "John saw Bo and she left": "see(john,bo) & leave(she)",
    "Kim sang and he left and she slept": "sing(kim) & leave(kim) & sleep(she)",
    "a table slept and he left": "exists x.(table(x) & sleep(x)) & leave(he)",
    "Lee sang and John loves his mother": (
        "sing(lee) & exists x.(have(john,x) & mother(x) & love(john,x))"
    ),
    "he loves him": "love(he,he_2)",
    "John gave Mary herself": "give(john,mary,mary)",
    "John gave Mary himself": "give(john,john,mary)",
    "Kim sang and so did Lee": "sing(kim) & sing(lee)",
    "Kim did not sing and neither did Lee": "-sing(kim) & -sing(lee)",
    "Kim sang and Lee did too": "sing(kim) & sing(lee)",
}


@pytest.mark.parametrize(("sentence", "form"), SIMPLE.items(), ids=list(SIMPLE))
def test_simple_forms(sentence, form):
    assert logical_form(derived(sentence), RULES, ENGLISH) == Expression.fromstring(form)


@pytest.mark.parametrize(
    ("sentence", "form"),
    [
        ("Kim sang loudly", "exists e.(sing(e) & agent(e,kim) & loudly(e))"),
        ("Bo was fed by Kim", "exists e.(feed(e) & agent(e,kim) & theme(e,bo))"),
        ("Kim did not sing", "-exists e.(sing(e) & agent(e,kim))"),
        (
            "Kim slept in every barn",
            "all x.(barn(x) -> exists e.(sleep(e) & agent(e,kim) & in(e,x)))",
        ),
        (
            "Kim must not leave",
            "all s.(possible(s) -> -exists e.(leave(e,s) & agent(e,kim,s)))",
        ),
        (
            "Kim wants to leave",
            "exists e.(want(e) & agent(e,kim)"
            " & exists s.(content(e,s) & exists e2.(leave(e2,s) & agent(e2,kim,s))))",
        ),
    ],
)
def test_event_forms(sentence, form):
    assert logical_form(derived(sentence), RULES, EVENTS) == Expression.fromstring(form)


@pytest.mark.parametrize(
    ("sentence", "start", "form"),
    [
        ("does every owl sing", "S[q]", "all x.(owl(x) -> sing(x))"),
        ("who sang", "S[wq]", r"\x.sing(x)"),
        ("which mouse does Bo see", "S[wq]", r"\x.(mouse(x) & see(bo,x))"),
        ("every owl", "NP", r"\P.all x.(owl(x) -> P(x))"),
    ],
)
def test_questions_and_fragments(sentence, start, form):
    assert logical_form(derived(sentence, start), RULES, ENGLISH) == Expression.fromstring(form)


def test_a_first_appositive_that_is_parsed_as_an_adverb_is_the_subject():
    tree = derivation(
        r"< S[dcl] < S/S < ? The:NP/N mayor:N > ,:, >"
        r" < ? < NP < ? Ida:N/N Lund:N > > left:S[dcl]\NP > >"
    )
    wanted = "exists x.(mayor(x) & (ida_lund = x)) & leave(ida_lund)"
    assert logical_form(tree, RULES, ENGLISH) == Expression.fromstring(wanted)


def test_so_is_a_second():
    tree = derivation(
        r"< ? < ? The:NP/N mayor:N > < ? < (S\NP)/(S\NP) ,:, Kim:NP > left:S[dcl]\NP > >"
    )
    assert formula(tree, RULES, ENGLISH) == "exists x1.((mayor(x1) & (x1 = kim)) & leave(x1))"


def test_almost_never_is_seldom():
    adverb = r"((S\NP)/(S\NP))"
    tree = derivation(
        rf"< ? Kim:NP < ? < ? almost:{adverb}/{adverb} never:{adverb} > sings:S[dcl]\NP > >"
    )
    assert formula(tree, RULES, ENGLISH) == "-(sing(kim) & often(sing(kim)))"


def test_at_most_as_tall_is_no_taller():
    adjective = r"(S[adj]\NP)"
    degree = f"({adjective}/{adjective})"
    at_most = f"< ? at:{degree}/{degree} < ? most:{degree}/{degree} as:{degree} > >"
    standard = rf"< ? as:({adjective}\{adjective})/NP Lee:NP >"
    predicate = f"< ? < ? {at_most} tall:{adjective} > {standard} >"
    tree = derivation(rf"< ? Kim:NP < ? is:(S[dcl]\NP)/{adjective} {predicate} > >")
    assert formula(tree, RULES, ENGLISH) == "-more_tall(kim,lee)"


MAIN = r"< ? Kim:NP left:S[dcl]\NP >"
IN_CASE = r"< NP case:NP < NP\NP < S[dcl]/NP < S/(S\NP) Lee:NP > sang:(S[dcl]\NP)/NP > > >"


@pytest.mark.parametrize(
    ("tree", "form"),
    [
        (
            rf"< ? < ? < ? Had:((S/S)/(S[pt]\NP))/NP Lee:NP > sung:S[pt]\NP > {MAIN} >",
            "(sing(lee) -> leave(kim))",
        ),
        (
            r"< S[dcl] < ? < ? Were:(S[dcl]/(S[adj]\NP))/NP Lee:NP > old:S[adj]\NP >"
            f" < S[dcl][conj] ,:, {MAIN} > >",
            "(old(lee) -> leave(kim))",
        ),
        (f"< ? < ? In:(S/S)/NP {IN_CASE} > {MAIN} >", "(sing(lee) -> leave(kim))"),
        (
            rf"< ? {MAIN} < ? in:(S\S)/NP {IN_CASE} > >",
            "(leave(kim) & in%2Dcase(leave(kim),sing(lee)))",
        ),
    ],
)
def test_conditions_with_no_if(tree, form):
    assert formula(derivation(tree), RULES, ENGLISH) == form


def test_an_argument_cluster_is_two_givings():
    verb = r"((S[dcl]\NP)/NP)/NP"
    first, second = rf"((S[dcl]\NP)/NP)\({verb})", r"(S[dcl]\NP)\((S[dcl]\NP)/NP)"
    cluster = rf"(S[dcl]\NP)\({verb})"
    lee, ann = (
        f"< {cluster} < {first} {to}:NP > < {second} {gift}:NP > >"
        for to, gift in (("Lee", "Bo"), ("Ann", "Al"))
    )
    tree = derivation(
        f"< ? Kim:NP < ? gave:{verb} < {cluster} {lee} < {cluster}[conj] and:conj {ann} > > > >"
    )
    assert formula(tree, RULES, ENGLISH) == "(give(kim,bo,lee) & give(kim,al,ann))"


def test_a_verb_that_is_left_out_of_the_second_clause_is_repeated():
    tree = derivation(
        r"< S[dcl] < ? Kim:NP < ? fed:(S[dcl]\NP)/NP Bo:NP > > < S[dcl][conj] and:conj"
        r" < ? Lee:NP < ? an:(S[dcl]\NP)/NP < NP owl:N > > > > >"
    )
    assert formula(tree, RULES, ENGLISH) == "(feed(kim,bo) & exists x1.(owl(x1) & feed(lee,x1)))"


def test_derivations_with_no_formula_are_still_told_apart():
    is_new = new_meanings(RULES, ENGLISH)
    trees = [derived(sentence) for sentence in ("Kim did", "Kim did", "Lee did")]
    assert list(map(is_new, trees)) == [True, False, True]


def test_the_order_in_which_adjuncts_attach_does_not_show():
    words = "quickly:(S\\NP)/(S\\NP)", "sang:S[dcl]\\NP", "today:(S\\NP)\\(S\\NP)"
    one = derivation("< ? Kim:NP < ? < ? {} {} > {} > >".format(*words))
    other = derivation("< ? Kim:NP < ? {} < ? {} {} > > >".format(*words))
    assert formula(one, RULES) != formula(other, RULES)
    assert formula(one, RULES, ENGLISH) == formula(other, RULES, ENGLISH)


@pytest.mark.parametrize(
    ("sentence", "truth"),
    [("two owls slept", True), ("three owls slept", False), ("exactly two owls slept", True)],
)
def test_nltk_can_count(sentence, truth):
    world = Valuation([("owl", {"a", "b", "c"}), ("sleep", {"a", "b", "d"})])
    form = logical_form(derived(sentence), RULES, ENGLISH)
    assert Model(world.domain, world).satisfy(form, Assignment(world.domain)) is truth


def test_the_simple_form_is_refused_where_it_would_say_too_little(cli, tmp_path):
    with pytest.raises(NoFormula, match="a verb phrase is left out"):
        formula(derived("Kim did"), RULES, ENGLISH)
    assert formula(derived("Kim did"), RULES, EVENTS) == "exists e1.(do(e1) & agent(e1,kim))"
    write_treebank([derived("Kim did"), derived("Kim sang")], "auto", tmp_path / "a.auto")
    result = cli("convert", tmp_path / "a.auto", "--templates", "english")
    assert result.stdout == "# ID=1 STATUS=no-formula Kim did\nsing(kim)\n"
    assert "sentence 1 has no formula: a verb phrase is left out" in result.stderr


@pytest.mark.parametrize(
    "tree",
    [
        failed_tree(["of", "the"], "no-parse", C("X")),
        derivation(r"< S[dcl] Kim:NP Lee:PP >"),
    ],
)
def test_what_is_no_derivation_has_no_formula(tree):
    with pytest.raises(NoFormula):
        formula(tree, RULES, EVENTS)


@pytest.mark.parametrize("templates", [ENGLISH, EVENTS])
def test_a_tree_remembers_the_templates_that_were_applied_to_it(templates):
    tree = derived("every owl fed itself")
    noted = pickle.loads(pickle.dumps(templates)).applied_to(tree, RULES)
    assert noted == tree and all("meaning" in leaf.notes for leaf in noted.leaves)
    assert formula(noted, RULES) == formula(noted, RULES, templates)
    assert formula(noted, RULES) == formula(tree, RULES, templates)


def test_a_lexicons_own_meanings_stand_for_predicates_and_names():
    words = {"I": "NP {speaker}", "saw": r"(S\NP)/NP", "an": "NP/N", "and": r"(X\X)/X", "Bo": "NP"}
    lexicon = Lexicon({**words, "owl": r"N {\x.(bird(x) & wise(x))}"})
    derivations = lexicon.derive("I saw Bo and an owl", templates="english")
    wanted = "see(speaker,bo) & exists x.(bird(x) & wise(x) & see(speaker,x))"
    for tree in (derivations[0], next(derivations.distinct())):
        assert logical_form(tree, derivations.rules) == Expression.fromstring(wanted)


def test_parse_takes_templates(cli, trained):
    result = cli("parse", "english", "--templates", "english", input="Every owl sang.\n")
    assert result.stdout == "all x1.(owl(x1) -> sing(x1))\n"
    result = cli("parse", trained(grammar="cfg"), "--templates", "english", input="Owls sang.\n")
    assert result.exit_code == 2
    assert "CCG" in result.stderr
