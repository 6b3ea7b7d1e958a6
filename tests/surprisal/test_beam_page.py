"""The beam's page, in a browser."""

import pytest

from ccg_rnng import Parser
from ccg_rnng.surprisal.beam_view.view import BeamView

pytest_plugins = ["tests.browser"]

LONG = "The cat that the dog chased saw the old man and the boy who ate the bread that Alice made."
CENTRES = "all => all.map(each => each.getBoundingClientRect()).map(box => box.x + box.width / 2)"
COLOUR = "each => getComputedStyle(each).getPropertyValue('--colour')"


@pytest.fixture(scope="module")
def view(trained):
    parser = Parser.load(trained())
    views = [parser.beam_view(text, 20) for text in ("Cats <b> chase mice.", LONG)]
    views.append(parser.beam_view(["the", "cat", "and", "of", "the"], 1, 1))
    return BeamView([steps for each in views for steps in each.sentences])


def go(page, sentence, word, rank=1):
    page.goto(f"{page.url.partition('#')[0]}#sentence={sentence}&word={word}&rank={rank}")
    page.reload()


def assert_bars_are_under_their_words(page):
    words, bars = (
        page.eval_on_selector_all(each, CENTRES) for each in ("#words button", "#plots g text")
    )
    assert bars == pytest.approx(words, abs=3)


def overtaking(view):
    """The first word, from 1, with a new leader, and the rank of the former leader's heir."""
    return next(
        (word, analysis.rank)
        for word, step in enumerate(view.sentences[1], 1)
        for analysis in step.analyses
        if analysis.parent == 1 and step.analyses[0].parent != 1
    )


@pytest.mark.parametrize("width", [1366, 390])
def test_bars_are_under_their_words_from_the_start(open_page, view, width):
    assert_bars_are_under_their_words(open_page(view.to_html(), width))


def test_all_of_a_long_sentence_is_printed(open_page, view):
    page = open_page(view.to_html())
    go(page, 2, 19)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert_bars_are_under_their_words(page)
    for edge in page.eval_on_selector_all("#words button, .leaf, .token", CENTRES):
        assert abs(edge - 1366 / 2) < 670 / 2
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert_bars_are_under_their_words(page)
    assert page.locator("main").bounding_box()["width"] == 1280


def test_the_place_survives_leaving_and_reloading(open_page, view):
    page = open_page(view.to_html())
    page.select_option("#sentence", index=1)
    page.click("#words button >> nth=4")
    page.goto("about:blank")
    for come_back in page.go_back, page.reload:
        come_back()
        assert page.input_value("#sentence").startswith("2. The cat that")
        assert page.inner_text("#words [aria-current]") == "dog"
    go(page, 99, -3, "x")
    assert page.inner_text("#words [aria-current]") == "Cats"


def test_a_phone_shows_the_word_and_where_analyses_differ(open_page, view):
    page = open_page(view.to_html(), 390)
    go(page, 2, 17)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("#sentence").bounding_box()["width"] > 360
    word = page.locator("#words [aria-current]").bounding_box()
    assert 70 < word["x"] < 380 - word["width"]
    drawings = page.locator(".drawing:has(.differs)").all()
    assert drawings
    for drawing in drawings:
        assert drawing.bounding_box()["width"] > 340
        assert 0 < drawing.locator(".differs").first.bounding_box()["x"] < 370


def test_colours_agree_with_the_story_whichever_is_followed(open_page, view):
    page, (word, heir) = open_page(view.to_html()), overtaking(view)
    for rank in 1, heir:
        go(page, 2, word, rank)
        for name, card in ("A new analysis leads", 1), ("The former leader", heir):
            drawn = page.locator(".analysis", has_text=f"rank {card},")
            assert page.get_by_text(name).evaluate(COLOUR) == drawn.evaluate(COLOUR)


def test_an_end_that_was_reparsed_is_explained(open_page, view):
    page = open_page(view.to_html())
    go(page, 3, 6)
    assert "parsed again" in page.inner_text("#story")
    assert not any(heading.is_visible() for heading in page.locator("h2").all())


def test_it_runs_in_a_notebooks_frame(open_page, view):
    frame = open_page(view._repr_html_()).frame_locator("iframe")
    frame.locator("#next").click()
    assert frame.locator("#words [aria-current]").inner_text() == "<b>"
    assert frame.locator("#story").inner_text().startswith("“<b>” costs")
