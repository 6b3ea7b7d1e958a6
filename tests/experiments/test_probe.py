import json
import math

import pytest

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.experiments.probe import probe
from ccg_rnng.experiments.probe_formulas import Formula
from ccg_rnng.experiments.probe_suites import read_suites
from tests.surprisal.bigram import LONGEST, Bigram


def by_length():
    """A token costs as many bits as it has characters, and the end as many as there are tokens."""
    return Bigram(lambda tokens: [*map(len, tokens), len(tokens)])


def suite(formulas, *items, metric="sum"):
    def regions(text):
        return [{"region_number": n, "content": c} for n, c in enumerate(text.split("|"), 1)]

    def conditions(item):
        return [
            {"condition_name": k, "regions": regions(v)} for k, v in zip("ab", item, strict=True)
        ]

    predictions = [{"type": "formula", "formula": formula} for formula in formulas]
    items = [{"conditions": conditions(item)} for item in items]
    return json.dumps({"meta": {"metric": metric}, "predictions": predictions, "items": items})


def pairs(*sentences):
    return "\n".join(json.dumps({"sentence_good": a, "sentence_bad": b}) for a, b in sentences)


@pytest.fixture
def run(tmp_path):
    def run(text, parser=None):
        (tmp_path / "tests.json").write_text(text, encoding="utf-8")
        return probe(parser or by_length(), read_suites([tmp_path]))

    return run


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("(1;%a%) < (2;%a%)", True),
        ("(3;%a%)-(2;%a%)-(1;%a%) = 0", True),
        ("(3;%a%) - [(2;%a%) - (1;%a%)] = 2.0005", True),
        ("((1;%a%) + (1;%a%)) = 2.01", False),
        ("[(1;%no-gap%) > -1] & ((2;%a%) > 3)", False),
        ("1 < 2 | 1 < 2 & 2 < 1", False),
        ("1 < 2 | [1 < 2 & 2 < 1]", True),
        ("[" * 3000 + "1" + "]" * 3000 + " + 1" * 3000 + " = 3001", True),
    ],
    ids=lambda value: str(value)[:40],
)
def test_formulas(text, holds):
    assert Formula.parse(text).holds(lambda region: region.number) is holds


@pytest.mark.parametrize("text", ["", "(1;%a%)", "1 < 2 < 3", "[1 < 2", "print(1) > 0"])
def test_only_formulas_are_read(text):
    with pytest.raises(CcgRnngError, match="not a prediction"):
        Formula.parse(text)


def test_an_item_needs_every_prediction(run):
    formulas = ["(2;%a%) < (2;%b%)", "(3;%a%) = 4"]
    items = [("A|cat|'s, x", "A|horse|"), ("A||no", "A|dog|"), ("A|cat|runs", "A|dog|")]
    [score] = run(suite(formulas, *items)).suites
    assert score.accuracy == pytest.approx(100 / 3)
    assert list(score.predictions.values()) == pytest.approx([200 / 3] * 2)


@pytest.mark.parametrize(
    ("metric", "value"), [("sum", 9), ("mean", 3), ("median", 2), ("range", 5)]
)
def test_metrics(run, metric, value):
    report = run(suite([f"(1;%a%) = {value}"], ("a an apples|x", "b"), metric=metric))
    assert report.means == {"syntaxgym": 100}


def test_hu_et_al_leave_out_three_suites_and_one_prediction(tmp_path):
    formulas = {
        "fgd_hierarchy": ["1 < 2", "1 = 2"],
        "mvrr": ["1 < 2", "2 < 1"],
        "cleft": ["1 < 2"],
        **{name: ["2 < 1"] for name in ("fgd-embed3", "fgd-embed4", "nn-nv-rpl", "mine")},
    }
    for name, own in formulas.items():
        (tmp_path / f"{name}.json").write_text(suite(own, ("a", "b")))
    report = probe(by_length(), read_suites(tmp_path))
    assert report.means == pytest.approx({"syntaxgym": 100 / 7, "syntaxgym_hu2020": 200 / 3})
    assert "over 31 suites, and this has 3" in repr(report)


def test_each_needed_prefix_is_searched_once(run):
    parser = by_length()
    run(suite(["(1;%a%) < (*;%b%)"], ("A|cat", "A|dog"), ("A|cow", "A|dog")), parser)
    assert parser.seen == [("A",), ("A", "dog")]


def test_a_fallback_at_the_end_is_flagged_only_where_the_end_is_read(run):
    parser = by_length()
    parser.fallbacks = ("",)
    assert run(suite(["(1;%a%) < (1;%b%)"], ("a", "b")), parser).suites[0].flagged == 0
    assert run(pairs(("a", "b")), parser).suites[0].flagged == 1


def test_blimp_counts_the_end_and_fails_ties_and_unmeasured_pairs(run):
    report = run(pairs(("abc", "a b c"), ("abc", "xyz"), ("a", "a " * (LONGEST + 1)), ("a", "ab")))
    assert report.as_dict()["blimp"] == 50
    assert report.suites[0].flagged == 1
    assert "mean of blimp     50.00" in str(report)


def test_pairs_may_have_jblimps_keys(run):
    text = pairs(("abc", "a b c"), ("a b", "a"))
    renamed = text.replace("sentence_good", "good_sentence").replace("sentence_bad", "bad_sentence")
    assert run(renamed) == run(text)


def test_invisible_characters_change_no_verdict(run):
    formulas = ["(1;%a%) = (1;%b%)", "(2;%a%) = (2;%b%)"]
    assert run(suite(formulas, ("x\xady \u200b|z", "xy|z"))).suites[0].accuracy == 100
    assert run(pairs(("a\u200b\u200b\u200b", "ab"))) == run(pairs(("a", "ab")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("<html>", "json:1: this is not JSON"),
        ('{"yes": "a"}\n{"yes": "b"}', "json:1: this is not a BLiMP pair: 'sentence_good'"),
        ("[]", "not a SyntaxGym suite"),
        ('{"items": []}', "'predictions' is missing"),
        (suite(["1 < 2"]), "no items"),
        (suite(["(1;%c%) < 2"], ("a", "b")), "item 1 has no condition 'c'"),
        (suite(["(2;%b%) < 2"], ("a|a", "b")), "item 1 has no region 2 in 'b'"),
        (suite(["1 <"], ("a", "b")), "json: .*'1 <' is not a prediction"),
        (suite(["1 < 2"], ("a", "b"), metric="all"), "must be one of sum"),
        (pairs(("a", "b")) + '\n{"sentence_good": "a"}', "json:2: .* 'sentence_bad' is missing"),
        (pairs(("a", "b"), ("a", "b"))[:-3], "json:2: this is not JSON"),
        (pairs(("a", " ")), "empty sentence"),
    ],
)
def test_bad_files(run, text, message):
    with pytest.raises(CcgRnngError, match=message):
        run(text)


def test_every_published_suite_runs(real_data):
    report = probe(Bigram(), read_suites([real_data / "syntaxgym", real_data / "blimp"]))
    assert [score.benchmark for score in report.suites] == ["syntaxgym"] * 34 + ["blimp"] * 67
    assert math.isclose(report.means["blimp"], 50, abs_tol=10)  # the stand-in knows no grammar
