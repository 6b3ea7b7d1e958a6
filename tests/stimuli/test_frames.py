import io

import pytest
from openpyxl import load_workbook

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.stimuli.output import write_table
from ccg_rnng.surprisal.files import surprisal_table
from tests.surprisal.bigram import Bigram

pandas = pytest.importorskip("pandas")


def measured(frame, **options):
    header, *rows = surprisal_table(Bigram(), frame, **options)
    return pandas.DataFrame(rows, columns=header)


@pytest.fixture
def frame():
    return pandas.DataFrame(
        {
            "item": [1, 1, 2, 2],
            "zone": [2.0, 1.0, 1.0, 2.0],
            "word": ["left.", "12", "None", "came."],
            "rt": [1e-9, None, 2 / 3, 300],
            "correct": [True, False, True, True],
            "day": pandas.to_datetime(["2021-03-04", None, "2021-03-05", "2021-03-05"]),
        },
        index=[7, 3, 3, 0],
    )


def test_a_frame_gives_what_its_file_gives_and_keeps_its_types(frame, run):
    result = measured(frame)
    assert list(result.surprisal) == [row["surprisal"] for row in run(frame.to_csv(index=False))]
    pandas.testing.assert_frame_equal(result[frame.columns], frame.reset_index(drop=True))


def test_a_named_index_and_pandas_own_types_are_read(frame):
    other = frame.convert_dtypes().astype({"word": "category"}).set_index(["item", "zone"])
    assert list(measured(other).surprisal) == list(measured(frame).surprisal)


def test_a_frames_values_are_written_whole(frame, tmp_path):
    for given in (frame, frame.convert_dtypes()):
        write_table(surprisal_table(Bigram(), given), text := io.StringIO())
        assert [line.split("\t")[3] for line in text.getvalue().splitlines()[1:3]] == [
            "1e-09",
            "NaN",
        ]
        write_table(surprisal_table(Bigram(), given), tmp_path / "a.xlsx")
        _, first, second, *_ = load_workbook(tmp_path / "a.xlsx").active.values
        assert first[:6] == tuple(frame.iloc[0]) and second[:6] == (1, 1, "12", None, False, None)


def test_a_word_that_pandas_lost_is_refused(frame):
    lost = pandas.read_csv(io.StringIO(frame.to_csv(index=False)))
    with pytest.raises(CcgRnngError, match=r"<data frame>:3: .* keep_default_na=False"):
        measured(lost)


@pytest.mark.parametrize("text", ["word\nA\nnull\nresult.", "word,note\nA,first\nNA,\nresult.,"])
def test_a_lost_word_is_not_taken_for_a_blank_row(text):
    with pytest.raises(CcgRnngError, match=r"<data frame>:2: .* keep_default_na=False"):
        measured(pandas.read_csv(io.StringIO(text)), rows="words")


def test_a_row_that_lacks_its_item_too_is_blank():
    text = "item,word\n1,Owls\n1,hunt.\n,\n2,Go\n2,on."
    assert len(measured(pandas.read_csv(io.StringIO(text)))) == 4


def test_a_missing_region_is_empty():
    frame = pandas.DataFrame({"a": ["Owls"], "b": [None], "c": ["hunt."]})
    assert list(measured(frame, column=["a", "b", "c"]).status) == ["ok", "empty", "ok"]
