"""A region must never be read without the words before it, unless the user says so."""

import pytest

from ccg_rnng.errors import CcgRnngError
from tests.surprisal.bigram import Bigram

ITEMS = """item,condition,start,np,critical,spillover,notes
1,Plain,As we ate,the owl,flew,off.,check this
1,Comma,"As we ate,",the owl,flew,off.,
"""
WHOLE = {"As we ate the owl flew off .", "As we ate , the owl flew off ."}


@pytest.mark.parametrize(
    ("columns", "offered"),
    [
        ("critical spillover", "--context start --context np"),
        ("np critical spillover", "--context start"),
        ("critical", "--rows targets --context start --context np"),
        ("start critical", "--column start --column np --column critical"),
    ],
)
def test_regions_without_the_earlier_ones_are_refused(run, columns, offered):
    with pytest.raises(CcgRnngError, match="earlier words") as refusal:
        run(ITEMS, column=columns.split())
    assert f"  {offered}" in str(refusal.value).splitlines()


def test_earlier_regions_are_seen_without_capitals(run):
    with pytest.raises(CcgRnngError, match="'start', 'np' could hold earlier words"):
        run(ITEMS.lower(), column=["critical", "spillover"])


def test_the_earlier_regions_can_be_a_context(run, caplog):
    parser = Bigram()
    rows = run(ITEMS, parser=parser, column=["critical", "spillover"], context=["start", "np"])
    assert {" ".join(tokens) for tokens in parser.seen} == WHOLE
    assert [row["text"] for row in rows] == ["flew", "off."] * 2
    assert "earlier words" not in caplog.text


@pytest.mark.parametrize(
    ("options", "omitted"),
    [({}, "'start', 'np'"), ({"context": "start"}, "'np'"), ({"context": "np"}, "'start'")],
)
def test_a_stated_layout_is_read_with_a_warning(run, caplog, options, omitted):
    assert len(run(ITEMS, column="critical", rows="targets", **options)) == 2
    assert f"{omitted} could hold earlier words" in caplog.text


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (ITEMS, {"column": ["critical", "spillover"], "context": "none"}),
        (ITEMS, {"column": ["start", "np"]}),
        ("kind,a,b\nGarden path,An owl,sat.\n", {"column": ["a", "b"]}),
        ("id,a,count,tag,b\nS1,an owl,12,NN,sat\n", {"column": ["a", "b"]}),
        ("whole,a,b\nSo an owl sat,an owl,sat\n", {"column": ["a", "b"]}),
        ("story,w\nOld Tales,An\nOld Tales,owl\nOld Tales,sat.\n", {"column": "w"}),
    ],
)
def test_other_columns_are_not_taken_for_regions(run, caplog, table, options):
    assert run(table, **options)
    assert "earlier words" not in caplog.text
