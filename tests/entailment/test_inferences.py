"""What follows, what is ruled out, and what is left open."""

import pytest

from ccg_rnng import entails
from ccg_rnng.entailment.deciding import decide
from ccg_rnng.entailment.prover import Prover, needed
from ccg_rnng.logic.formulas import holds, negation
from tests.semantics.derivations import RULES, derivation
from tests.semantics.english import derived

ENTAILED = """
Every owl slept. Bo is an owl. > Bo slept.
Not every owl slept. > Some owl did not sleep.
Both owls slept. > Two owls slept.
Not both owls slept. > Some owl did not sleep.
All the owls slept. > Most owls slept.
Most owls sing loudly. > Most owls sing.
Most owls hunt. Most owls sing. > Some owl hunts and sings.
Few owls sing. > Few owls sing loudly.
Six owls slept. > At least five owls slept.
Five owls slept. > Two owls slept.
At most two owls sang. > At most two old owls sang.
Only owls hoot. Bo hoots. > Bo is an owl.
Every owl except Bo slept. > Bo did not sleep.
Kim or Lee slept. Kim did not sleep. > Lee slept.
Kim gave Lee a book. > Kim gave a book to Lee.
Kim fed Bo. > Bo was fed.
Kim managed to leave. > Kim left.
Kim does not know that Lee left. > Lee left.
Kim believes that Lee sang loudly. > Kim believes that Lee sang.
Kim must leave. > Kim might leave.
Kim must feed every owl. Bo is an owl. > Kim must feed Bo.
Kim left because Lee sang. > Lee sang.
Kim left after Lee sang. > Lee sang before Kim left.
Kim is taller than Lee. Lee is taller than Ann. > Ann is shorter than Kim.
Kim is taller than Lee. Lee is tall. > Kim is tall.
Kim is the tallest farmer. Lee is a farmer. > Kim is taller than Lee.
Kim ran faster than Lee. > Lee ran.
Kim read more books than Lee. Lee read five books. > Kim read six books.
Kim owns a donkey. It is old. > Kim owns an old donkey.
Kim saw an owl. The owl slept. > Kim saw an owl who slept.
Kim fed her donkey. > Kim has a donkey.
Kim slept. > Someone slept.
Zed slept. > Someone slept.
An owl is singing in a barn. > A singing owl is singing.
A man is singing. > A singer is singing.
Nobody but Kim slept. > Kim slept.
Kim slept. Every other farmer sang. Lee is a farmer. > Lee sang.
Almost every owl slept. > Most owls slept.
Two thirds of the owls slept. > Most owls slept.
Kim has more books than Lee. Lee has two books. > Kim has three books.
Kim has as many books as Lee. Lee has five books. > Kim has five books.
Kim read twice as many books as Lee. Lee read three books. > Kim read six books.
Kim ran faster than Lee. Lee ran faster than Ann. > Kim ran faster than Ann.
Kim owns several donkeys. Lee feeds them. > Lee feeds every donkey that Kim owns.
Two owls sang. One of them slept. > An owl slept.
Kim will leave only if Lee sings. Lee does not sing. > Kim will not leave.
Kim might know that Lee left. > Lee left.
Kim knows that Lee left. > Kim believes that Lee left.
Bo was fed. > Something fed Bo.
A book was read. > Someone read a book.
Kim must be the thief. > The thief might be Kim.
A dog slept. Every man who owns a donkey feeds it. A man owns a donkey. > A man feeds a donkey.
Mary is singing. The owls sang loudly. > The owls sang.
Mary owns a dog. It sang loudly. > It sang.
Mary owns a dog. It sang. Kim owns a donkey. > It sang.
Kim sang. Lee did too. > Lee did too.
Kim left before anyone sang. > Kim left before Lee sang.
Kim left before Lee sang. Lee sang. > Lee sang after Kim left.
Kim left before Lee sang. Lee sang before Ann slept. > Kim left before Ann slept.
Kim ran faster than Lee danced. > Lee danced.
Kim ran faster than Lee did. > Lee ran.
Kim saw the mother of Lee. > Kim saw Lee 's mother.
Kim saw a man with a hat. > Kim saw a man who has a hat.
Kim 's owls slept. Bo is Kim 's owl. > Bo slept.
Kim fed her owls. > Kim has an owl.
Bo and Lee are the owls. > Bo is an owl.
At least sixty percent of the owls slept. > Most owls slept.
Kim slept for five hours. > Kim slept for at most six hours.
Kim slept for at least five hours. > Kim slept for at least three hours.
Kim saw # owls. > Kim saw owls.
Kim , Lee and Ann saw each other. > Kim saw Ann.
Two owls saw each other. > An owl saw an owl.
The owls saw each other. > An owl saw an owl.
Kim is building a wall. > A wall is being built.
"""
CONTRADICTED = """
None of the owls slept. > An owl slept.
Kim neither sang nor danced. > Kim danced.
Most owls hunt. > Most owls do not hunt.
Exactly two owls slept. > Five owls slept.
Only Kim slept. > Lee slept.
Kim failed to leave. > Kim left.
Kim did not manage to leave. > Kim left.
Kim must not leave. > Kim can leave.
Kim is taller than Lee. > Lee is taller than Kim.
Bo is a small owl. > Bo is a big owl.
Kim is a former doctor. > Kim is a doctor.
The owls did not sleep. > The owls slept.
An owl is not singing. > An owl is singing.
No owl slept. > Every owl slept.
Only some owls slept. > Every owl slept.
All but two owls slept. > Every owl slept.
An owl is singing and an owl is not singing. > No owl is singing.
Mary owns a dog. It sang. > It did not sing.
"""
OPEN = """
Not all the owls slept. > No owl slept.
Most owls hunt. Bo is an owl. > Bo hunts.
Few owls sing loudly. > Few owls sing.
Two owls slept. > Three owls slept.
Kim , Lee or Ann slept. > Kim slept.
Kim sleeps only if Lee sings. Lee sings. > Kim sleeps.
Kim sang in a barn and danced. > Kim danced in a barn.
Kim did not sing loudly. > Kim did not sing.
An owl did not sing. > An owl sang.
Kim wants to leave. > Kim left.
Kim will leave. > Kim left.
Kim seeks a unicorn. > There is a unicorn.
Lee left , Kim said. > Lee left.
Kim is an alleged thief. > Kim is a thief.
Kim is a good doctor. Kim is a singer. > Kim is a good singer.
Bo is a small elephant. Every elephant is an animal. > Bo is a small animal.
Kim and Lee met. > Kim met.
An owl is not singing. > No owl is singing.
An owl slept. > The owls slept.
Both owls slept. > Both old owls slept.
Every owl saw a mouse. > There is a mouse that every owl saw.
Any owl who sings sleeps. > An owl sings.
Few owls sing if it rains. > It rains.
If Kim has a donkey , her donkey sleeps. > Kim has a donkey.
An owl is singing and an owl is not singing. > A dog is sleeping.
A dog is sleeping. > An owl is singing and an owl is not singing.
Kim might be the thief. > Kim is the thief.
The thief might be Kim. > Kim is a thief.
Lee believes that the thief is Kim. > Kim is a thief.
Paris is old. > Someone is old.
Kim saw Lyon. > Kim saw someone.
The stone was moved. > Someone moved the stone.
Mary owns a dog. An owl sang. > It sang.
John slept. Every farmer feeds his donkey. > John has a donkey.
Kim left before Lee sang. > Lee sang.
Kim left before anyone sang. > Everyone sang.
Kim ran faster than Lee danced. > Lee ran.
Kim saw a picture of Lee. > Lee has a picture.
Kim has a picture. > There is a picture of Kim.
Kim saw a man with Lee. > A man has Lee.
Kim has no donkey or her donkey sleeps. > Kim has a donkey.
Every farmer who owns a donkey feeds the donkey. > There is a donkey.
Every owl who sings sleeps. > An owl sings.
One of Kim 's owls slept. > Kim 's owls slept.
At most sixty percent of the owls slept. > Most owls slept.
Kim slept for at most six hours. > Kim slept for five hours.
Kim , Lee and Ann followed each other. > Kim followed Ann.
Kim gave the owls to each other. > Lee slept.
Kim is building a wall. > Kim built a wall.
A wall is being built. > A wall was built.
"""
ANSWERS = {
    problem: answer
    for answer, problems in (
        ("entailment", ENTAILED),
        ("contradiction", CONTRADICTED),
        ("neutral", OPEN),
    )
    for problem in problems.strip().splitlines()
}


@pytest.mark.parametrize(("problem", "answer"), ANSWERS.items(), ids=list(ANSWERS))
def test_answers(parser, problem, answer):
    verdict = entails(parser, *problem.split(" > "))
    assert (verdict.answer, verdict.status) == (answer, "ok")


def test_a_verdict_shows_its_formulas_and_the_axioms_that_it_needed(parser):
    verdict = entails(parser, ["Kim is taller than Lee."], "Lee is shorter than Kim.")
    assert (verdict.premises, verdict.hypothesis) == ("more_tall(kim,lee)", "more_short(lee,kim)")
    [axiom] = verdict.axioms
    assert "more_short(x1,x2) <-> more_tall(x2,x1)" in axiom
    assert verdict.tptp().endswith("fof(goal, conjecture, more_short_xx(lee,kim)).\n")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "status"),
    [
        ("Kim slept. Kim did not sleep.", "Lee slept.", "inconsistent"),
        ("Kim slept.", "Kim sang and did not sing.", "inconsistent"),
        ("Kim slept.", "Of the.", "no-parse"),
        ("Kim is taller than Lee is old.", "Kim is taller than Lee.", "no-formula"),
        ("2.5 percent of the owls slept.", "An owl slept.", "no-formula"),
        ('"Kim slept?"', "Kim slept.", "no-formula"),
        ("Kim slept?!", "Kim slept.", "no-formula"),
        (["Kim slept.", " "], "Kim slept.", "no-formula"),
        ("Kim is as tall as Lee is old.", "Kim is tall.", "no-formula"),
        ("Kim slept.", " ", "no-formula"),
        ("Kim slept.", "Does Kim sleep?", "no-formula"),
        ("Kim slept. " * 101, "Kim slept.", "no-formula"),
    ],
)
def test_what_is_not_settled_says_why(parser, premise, hypothesis, status):
    verdict = entails(parser, premise, hypothesis)
    assert (verdict.answer, verdict.status) == ("neutral", status) and verdict.cause


def test_only_the_axioms_of_a_proof_are_tried_one_by_one(monkeypatch):
    axioms, checks, check = [holds("owl", f"bo{n}") for n in range(300)], [], Prover.check
    monkeypatch.setattr(Prover, "check", lambda *a, **k: checks.append(a) or check(*a, **k))
    assert needed(axioms, [negation(axioms[7])], 2_000_000) == [axioms[7]]
    assert len(checks) == 1


def test_the_limit_gives_one_outcome_whatever_came_before(parser):
    def outcomes():
        problem = "Most owls sing loudly.", "Most owls sing."
        return [entails(parser, *problem, limit=4**power).status for power in range(12)]

    first = outcomes()
    assert (first[0], first[-1]) == ("limit", "ok") and outcomes() == first


SAW = r"saw:(S[dcl]\NP)/NP"
OF_VERB = derivation(rf"< ? Kim:NP < ? < ? {SAW} Bo:NP > < ? in:((S\NP)\(S\NP))/NP Rome:NP > > >")
OF_NOUN = derivation(rf"< ? Kim:NP < ? {SAW} < ? Bo:NP < ? in:(NP\NP)/NP Rome:NP > > > >")


@pytest.mark.parametrize(("loss", "answer"), [(1, "entailment"), (20, "neutral")])
def test_a_further_parse_is_tried_if_it_is_likely_enough(loss, answer):
    premise = [OF_NOUN.noted(log_prob=-1), OF_VERB.noted(log_prob=-1 - loss)]
    assert decide([premise], [[OF_VERB]], RULES).answer == answer


@pytest.mark.parametrize(
    ("best", "further"),
    [("Kim might leave", "Kim left"), ("Kim left only if Lee sang", "Kim left if Lee sang")],
)
def test_a_further_parse_may_not_move_a_word_out_of_its_scope(best, further):
    premises = [[derived(best), derived(further)], [derived("Lee sang")]]
    assert decide(premises, [[derived("Kim left")]], RULES).answer == "neutral"
