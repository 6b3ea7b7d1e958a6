import pytest

from ccg_rnng.text.sentences import split_sentences
from ccg_rnng.text.tokenizer import Tokenizer


@pytest.mark.parametrize(
    "sentences",
    [
        ["MRS. BO MET DR. NO.", "PROF. LI, GEN. FOX AND MS. DAY LEFT ST. IVES ON JAN. 5."],
        ["IT WAS ACME INC.", "THE U.S. AND J. FOX LOST VS. THE REST.", "ANN WON."],
        ["We met MR. Fox and dr. Li.", "She has MS.", "Doctors waited 300 ms.", "Ann left."],
        ["See FIG. 2 and FIGS. A1 and A2.", "FIG. Three is blank.", "We ate figs.", "Bo left."],
    ],
)
def test_titles_in_any_case_end_no_sentence(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_emphasis_and_currency_signs_hide_no_boundary():
    sentences = [
        "We left.",
        "_She_ met *Dr.* Lee.",
        "**It rained.**",
        "$5 was approx. £4.",
        "_Go!_",
        "Bo went.",
    ]
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_title_in_any_case_keeps_its_stop():
    words = ["MRS.", "mr.", "MS.", "ST.", "FIG.", "FIGS.", "Fox"]
    assert Tokenizer().tokenize(" ".join(words)) == words


@pytest.mark.parametrize("gap", ["\n\n", "\r\r", "\r\n\xa0\r\n", "\n\u200b\n", "\u2029"])
def test_any_blank_line_ends_a_sentence(gap):
    assert split_sentences(f"Owls{gap}They\r\nhunt.") == ["Owls", "They hunt."]
