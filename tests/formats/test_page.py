"""The page of pictures, and the folding that lets it be printed."""

import random
import re

import pytest

from ccg_rnng import Category, RuleSet, Templates, Tree
from ccg_rnng.formats.pictures.folding import fits, folded
from ccg_rnng.formats.pictures.layout import Node
from ccg_rnng.tree import failed_tree
from tests.formats.samples import OWLS, leaf, node, read, written
from tests.semantics.english import derived

pytest_plugins = ["tests.browser"]

# Within margins of a centimetre, in CSS pixels. US Letter is the shorter, and A4 the narrower.
PAPER_WIDTH, PAPER_HEIGHT = 718, 980
SEVEN_POINTS = 7 * 96 / 72
LONG = r"(S[mod=X1,form=X2,fin=X3]\NP[case=ga,mod=nm,fin=f])"
SHOWN = """() => [...document.querySelectorAll("svg")].filter(each => each.checkVisibility()).map(
    picture => {
        const frame = picture.getBoundingClientRect();
        const texts = [...picture.querySelectorAll("text")];
        const inside = box => box.left >= frame.left && box.right <= frame.right
            && box.top >= frame.top && box.bottom <= frame.bottom;
        const {width, height} = picture.viewBox.baseVal;
        return {
            right: frame.right, height: frame.height,
            type: 14 * Math.min(frame.width / width, frame.height / height),
            isWhole: texts.every(text => inside(text.getBoundingClientRect())),
            words: texts.filter(text => text.hasAttribute("font-weight")).map(t => t.textContent),
        };
    })"""


def modified(count, category="N"):
    tree = leaf(category, "owls")
    for number in range(1, count):
        tree = node(category, leaf(f"({category})/({category})", f"word{number}"), tree)
    return tree


def with_meanings():
    tree = derived("every old farmer who owns a red donkey gave some small owls a large book")
    return Templates.load("events").applied_to(tree, RuleSet.load())


TREES = {
    "10 words": lambda: modified(10),
    "33 words": lambda: modified(33, r"S[dcl]\NP"),
    "70 words": lambda: modified(70, r"S[dcl]\NP"),
    "long categories": lambda: modified(4, f"{LONG}/{LONG}"),
    "meanings": with_meanings,
    "constituents": lambda: read("(S" + " (PP (IN under) (NP (DT the) (NN barn)))" * 23 + ")")[0],
    "no parse": lambda: failed_tree(
        [f"word{n}" for n in range(70)], "too-long", Category.parse("X")
    ),
}


@pytest.mark.parametrize("kind", TREES)
def test_paper_has_every_word_in_legible_type(open_page, kind):
    tree = TREES[kind]()
    page = open_page(written([tree], "html"), PAPER_WIDTH)
    page.emulate_media(media="print")
    parts = page.evaluate(SHOWN)
    assert sorted(word for part in parts for word in part["words"]) == sorted(tree.words)
    for part in parts:
        assert part["right"] <= PAPER_WIDTH and part["height"] <= PAPER_HEIGHT
        assert part["isWhole"] and part["type"] >= SEVEN_POINTS


def test_a_wide_screen_has_the_whole_tree_and_a_phone_its_parts(open_page):
    source = written([TREES["33 words"]()], "html")
    [whole] = open_page(source).evaluate(SHOWN)
    assert (len(whole["words"]), whole["type"]) == (33, 14)
    page = open_page(source, 390)
    assert "width=device-width" in page.get_attribute("meta[name=viewport]", "content")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(part["type"] >= 10 and part["right"] < 2 * 390 for part in page.evaluate(SHOWN))


def test_the_title_is_the_first_sentence_and_words_stay_text(open_page):
    assert open_page(written([OWLS, modified(3)], "html")).title() == "Derivations: Owls hunt voles"
    words = ["</title>", *["<b>&amp;"] * 40]
    page = open_page(written([Tree("S", tuple(Tree("NN", (), w) for w in words))], "html"), 390)
    assert page.title().startswith("Trees: </title> <b>&amp; <b>")
    assert page.locator("p").first.inner_text().endswith("] </title> … <b>&amp;")
    assert not page.locator("b").count()


def random_nodes(draw, words):
    """In postorder, with every shape and size that folding has to deal with."""

    def text(*lengths):
        return "".join(draw.choices("ab/,梟", k=draw.choice(lengths)))

    label, meaning = text(1, 2, 9, 30, 120), text(0, 0, 20, 200)
    if words == 1 and draw.random() < 0.7:
        return [Node(label, "", meaning, 0, text(1, 1, 5, 9, 150))]
    arity = min(words, draw.choice([1, 2, 2, 2, 3, 40]))
    cuts = [0, *sorted(draw.sample(range(1, words), arity - 1)), words]
    below = [each for at in range(arity) for each in random_nodes(draw, cuts[at + 1] - cuts[at])]
    return [*below, Node(label, ">", meaning, arity, "")]


def unfolded(parts):
    """The first part's nodes, and in place of each stand-in those of the next part."""
    layout, waiting = next(parts).layout, []
    for box in layout.boxes:
        label, meaning, word = (
            text.replace("\n", "") for text in (box.label, box.meaning, layout.words[box.start])
        )
        children = [child for _ in range(box.arity) for child in reversed(waiting.pop())][::-1]
        if box.stands_in:
            waiting.append(unfolded(parts))
        elif label.startswith("part of"):
            waiting.append(children)
        else:
            root = Node(label, box.rule, meaning, len(children), "" if children else word)
            waiting.append([[*(each for child in children for each in child), root]])
    return waiting[0]


@pytest.mark.parametrize("seed", range(20))
def test_the_parts_fit_and_make_up_the_tree(seed):
    draw = random.Random(seed)
    nodes = random_nodes(draw, draw.choice([1, 10, 33, 70]))
    parts = folded(nodes)
    assert all(fits(part.layout) for part in parts)
    assert unfolded(iter(parts)) == [nodes]
    references = [
        layout.words[box.start].replace("\n", " ")
        for _, layout in parts
        for box in layout.boxes
        if box.stands_in
    ]
    assert sorted(references) == sorted(part.name for part in parts[1:])


def test_a_part_is_named_by_its_words_and_their_numbers():
    names = re.findall("<p>(.*)</p>", written([modified(33)], "html"))
    assert names == ["[8–33] word25 … owls", "[19–33] word14 … owls"]
