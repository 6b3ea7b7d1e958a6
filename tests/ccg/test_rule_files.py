import pickle

import pytest
from hypothesis import given

from ccg_rnng.ccg.category import Category
from ccg_rnng.ccg.rules import RuleSet
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.resources import RULE_SETS
from ccg_rnng.strategies import rule_instances

parse = Category.parse
MINE = r"""
name = "verb-final"
[classes]
Verbal = ['S', 'Verbal\Z']
[[rules]]
name = "pro-drop"
schemas = ['Verbal\NP => Verbal']
"""
EXTENDED = RuleSet.load().with_rule(
    "apposition", "X X => X", kind="coordination", where={"X": "Nominal"}
)


@pytest.mark.parametrize("saved", [MINE, "\ufeff" + MINE.replace("\n", "\r\n")])
def test_a_file_of_ones_own(tmp_path, saved):
    (tmp_path / "mine.toml").write_bytes(saved.encode())
    rules = RuleSet.load(tmp_path / "mine.toml")
    assert rules.source == MINE
    assert [step.result for step in rules.combine(parse(r"(S[q]\PP)\NP"))] == [parse(r"S[q]\PP")]
    assert rules.combine(parse(r"NP\NP")) == []


@pytest.mark.parametrize("rules", [*map(RuleSet.load, RULE_SETS), EXTENDED], ids=repr)
def test_a_set_is_its_source(rules):
    again = RuleSet(rules.source)
    assert again == rules == pickle.loads(pickle.dumps(rules))
    assert (again.name, again.rules) == (rules.name, rules.rules)


def test_adding_a_rule_keeps_the_rest_and_leaves_the_original_alone():
    def written(rules):
        return [(s.text, s.where, s.unless, s.classes.patterns) for r in rules for s in r.schemas]

    assert written(EXTENDED)[:-1] == written(RuleSet.load())
    assert EXTENDED.ignored_features == {"nb"}


@given(rule_instances(EXTENDED, "apposition"))
def test_a_rule_added_in_python_can_be_property_tested(instance):
    assert EXTENDED.identify(instance.parent, *instance.children) == instance.rule
    assert RuleSet.load().identify(instance.parent, *instance.children) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<html>", "not a rule set in TOML"),
        ("", "'name' is missing"),
        ("name = 'x'", "'rules' is missing"),
        (MINE.replace("verb-final", ""), "'name' should be a string that is not empty"),
        ("name = 'x'\nrules = ['>']", "'rules' should be a list of tables"),
        (MINE + "shemas = []", "rule pro-drop: unknown key 'shemas'"),
        (MINE + "kind = 'application'", "'kind' should be one of"),
        (MINE + "kind = 'punctuation'", "punctuation takes two children"),
        (MINE + "where = {Y = 'Verbal'}", "no metavariable Y"),
        (MINE + "unless = {Verbal = 'Verbl'}", "no class Verbl: define it in 'classes'"),
        (MINE + "[[rules]]\nname = '>B9'", "rule >B9: it is not a combinator"),
        (MINE + "[[rules]]\nname = '>'\nschemas = ['X => X']", "schema is built in"),
        (MINE + "[[rules]]\nname = 'NP => S'", "needs a name as well"),
        (MINE + "[[rules]]", "rule 2: 'name' is missing"),
        (MINE.replace("=>", "->"), "should be 'CHILD => PARENT'"),
        (MINE.replace("=> Verbal", "=> (Verbal"), "column 8"),
        (MINE.replace("=> Verbal", "=> Verbal[dcl]"), "takes no features"),
        (MINE.replace("'S',", "'Verbal',"), "Verbal is defined as itself"),
        (MINE.replace(r"['S', 'Verbal\Z']", "'S'"), "'Verbal' should be a list of strings"),
    ],
)
def test_mistakes_are_named_with_their_file(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(CcgRnngError, match=f"mine.toml: .*{message}"):
        RuleSet.load(tmp_path / "mine.toml")


def test_an_unknown_name_lists_the_bundled_sets():
    with pytest.raises(CcgRnngError, match=r"english: .*ccgbank, basic"):
        RuleSet.load("english")


def raising_over(classes, top):
    lines = [f"{name} = {patterns}" for name, patterns in classes.items()]
    rule = f"[[rules]]\nname = '>T'\nwhere = {{T = '{top}'}}"
    return RuleSet("\n".join(["name = 'nested'", "[classes]", *lines, rule]))


SQUARING = {"A0": ["S", "PP"], "B0": ["A0"]}
for level in range(1, 8):
    SQUARING |= {f"A{level}": [f"A{level - 1}/B{level - 1}"], f"B{level}": [f"A{level}"]}
ALIASES = {"A0": ["S"]} | {f"A{level + 1}": [f"A{level}"] for level in range(3000)}
GROWING = {"A0": ["S"]} | {f"A{level + 1}": ["S", f"A{level}/NP"] for level in range(3000)}
EMPTY = {f"A{one}": [f"A{other}/NP" for other in range(15)] for one in range(15)}


@pytest.mark.parametrize(
    ("classes", "top"), [(SQUARING, "A7"), (ALIASES, "A3000"), (GROWING, "A3000"), (EMPTY, "A0")]
)
def test_a_class_that_is_too_large_to_list_is_refused(classes, top):
    with pytest.raises(CcgRnngError, match=f"{top} is too large to list"):
        raising_over(classes, top).combine(parse("NP"))


@pytest.mark.parametrize("classes", [ALIASES, GROWING])
def test_membership_is_decided_at_any_depth(classes):
    rules = raising_over(classes, "A3000")
    assert rules.identify(parse(r"S/(S\NP)"), parse("NP"))
    assert not rules.identify(parse(r"PP/(PP\NP)"), parse("NP"))


@pytest.mark.parametrize(
    "command", ["check", "convert", "crosscheck", "derive", "evaluate", "train"]
)
def test_help_lists_every_bundled_set(cli, command):
    shown = "".join(cli(command, "--help").stdout.split())
    assert "abc" in RULE_SETS and ",".join(RULE_SETS) in shown
