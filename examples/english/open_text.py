"""Gather openly licensed English for a teacher to label: single sentences, and whole passages.

    python open_text.py downloads out --held-out masc/dev questions/dev.stagged

`downloads` holds a clone of each repository of `text_sources.py`, at the commit given there.
`out` gets `sentences.txt` and `passages.txt`, each with a table of credits. Both have a sentence
to a line, and a blank line separates passages.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from held_out import HeldOut
from text_readers import LOST
from text_sources import SOURCES, Source

from ccg_rnng import split_sentences

# All in words.
SHORTEST, LONGEST = 2, 50
SHORTEST_PASSAGE, USUAL_PASSAGE, LONGEST_PASSAGE = 300, 450, 700
LONGEST_IN_PASSAGE = 80
# A sentence as short as "I don't know." is in a test set only by chance.
COMMONPLACE = 4

_SHAPE = re.compile(r"[\"“‘]?[A-Z].*[.?!][\"”’]?")
_RUNNING = re.compile(r".*[.?!:,;—…][\"”’') ]*")
_UNWANTED = re.compile(
    rf"[{LOST}_#<>=*^|\\{{}}\[\]×]|https?:|www\.|\( |\(\)|\b[A-Z]{{2,}} [A-Z]{{2,}} [A-Z]{{2,}}"
    r"|^(?:CHAPTER|Chapter|PART|BOOK) |^[IVXL]+\.$"
    r"|\b[Nn]igg(?!l|ard)"  # a slur of the old novels, which a generative model should not learn
)
_UNTIDY = re.compile(
    r"…|\. \.|[.?!]{2}| [,.;:?)]|\([a-e]\)|[\U0001f000-\U0001faff☹]"
    r"|\b(?:[A-Z]|Mr|Mrs|Dr|St|vs?|c|ca)\.$"
)
_INSTRUCTION = re.compile(
    r"(Name|List|Describe|Explain|Identify|Define|Compare|Discuss|Give|Find|Calculate|Summarize) "
)


class Sentence(NamedTuple):
    text: str
    source: Source

    @property
    def is_question(self) -> bool:
        """Whether this asks for something, as a question or as an instruction."""
        return self.text.rstrip('"”’').endswith("?") or bool(_INSTRUCTION.match(self.text))


class Passage(NamedTuple):
    text: str
    """A sentence to a line."""
    source: Source


def open_text(
    downloads: Path, held_out: HeldOut, seed: int = 0, sources: Iterable[Source] = SOURCES
) -> Iterator[Sentence]:
    """Each source's share of sentences, none twice, shuffled so that a prefix is a fair sample."""
    chance = random.Random(seed)
    seen: set[str] = set()
    chosen = []
    for source in sources:
        sentences = (text for paragraph in _paragraphs(downloads, source) for text in paragraph)
        texts = list(filter(_is_clean, map(_without_lone_quote, sentences)))
        chance.shuffle(texts)
        words = questions = 0
        for text in texts:
            sentence, letters = Sentence(text, source), re.sub(r"\W", "", text.casefold())
            is_full = (
                questions >= source.questions if sentence.is_question else words >= source.words
            )
            if is_full or letters in seen or text in held_out:
                continue
            seen.add(letters)
            chosen.append(sentence)
            if sentence.is_question:
                questions += 1
            else:
                words += len(text.split())
    chance.shuffle(chosen)
    yield from chosen


def open_passages(
    downloads: Path, held_out: HeldOut, seed: int = 0, sources: Iterable[Source] = SOURCES
) -> Iterator[Passage]:
    """Each source's share of unbroken running text. The passages are shuffled, but not within."""
    chance = random.Random(seed)
    seen: set[str] = set()
    chosen = []
    for source in sources:
        passages = list(_passages(_paragraphs(downloads, source))) if source.passage_words else []
        chance.shuffle(passages)
        words = 0
        for sentences in passages:
            if words >= source.passage_words:
                break
            telling = {text for text in sentences if len(text.split()) > COMMONPLACE}
            is_retold = len(telling & seen) > len(sentences) / 2
            if not is_retold and not any(text in held_out for text in telling):
                seen |= telling
                chosen.append(Passage("\n".join(sentences), source))
                words += len(chosen[-1].text.split())
    chance.shuffle(chosen)
    yield from chosen


def credits_table(texts: Iterable[Sentence | Passage]) -> str:
    """A Markdown table of the sources, with the words that each gave."""
    words = Counter[Source]()
    for text, source in texts:
        words[source] += len(text.split())
    rows = [
        f"| {source.title} | {source.owner} | https://github.com/{source.repository} "
        f"| {source.commit} | {source.licence} | {count:,} |\n"
        for source, count in words.most_common()
    ]
    return (
        "| Source | Owner | URL | Commit | Licence | Words |\n" + "|---" * 6 + "|\n" + "".join(rows)
    )


def _paragraphs(downloads: Path, source: Source) -> list[list[str]]:
    """The sentences of each paragraph."""
    texts = source.read(downloads / source.folder)
    paragraphs = [split_sentences(re.sub("[\u00ad\u200b\u2060\ufeff]", "", text)) for text in texts]
    if not any(paragraphs):
        raise FileNotFoundError(f"{downloads / source.folder} holds no text of {source.title}")
    return paragraphs


def _passages(paragraphs: Iterable[list[str]]) -> Iterator[list[str]]:
    """Runs of sentences. One ends with a paragraph if it can, and before any that is not prose."""
    passage: list[str] = []
    words = 0
    for paragraph in paragraphs:
        for position, text in enumerate(paragraph):
            length = len(text.split())
            is_prose = (
                length <= LONGEST_IN_PASSAGE
                and _RUNNING.fullmatch(text)
                and not _UNWANTED.search(text)
            )
            is_full = words + length > LONGEST_PASSAGE or (position == 0 and words >= USUAL_PASSAGE)
            if is_full or not is_prose:
                if words >= SHORTEST_PASSAGE:
                    yield passage
                passage, words = [], 0
            if is_prose:
                passage.append(text)
                words += length
    if words >= SHORTEST_PASSAGE:
        yield passage


def _without_lone_quote(text: str) -> str:
    """The first or last sentence of a longer speech, as a sentence of its own."""
    return text.strip('"“”') if len(re.findall('["“”]', text)) == 1 else text


def _is_clean(text: str) -> bool:
    """Whether a sentence is whole: no heading, leftover markup, or half of a quotation."""
    is_balanced = (
        text.count("(") == text.count(")")
        and text.count("“") == text.count("”")
        and text.count('"') % 2 == 0
    )
    has_shape = SHORTEST <= len(text.split()) <= LONGEST and _SHAPE.fullmatch(text)
    return bool(
        is_balanced and has_shape and not _UNWANTED.search(text) and not _UNTIDY.search(text)
    )


def _write(texts: Sequence[Sentence | Passage], separator: str, path: Path) -> None:
    path.write_text(separator.join(one.text for one in texts) + "\n", encoding="utf-8")
    path.with_name(f"{path.stem}-credits.md").write_text(credits_table(texts), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Gather open English text, a sentence to a line.")
    parser.add_argument("downloads", type=Path, help="the folder that holds the sources' folders")
    parser.add_argument("output", type=Path, help="a folder for the text and its credits")
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="test sets")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    held_out = HeldOut.from_files(options.held_out)
    options.output.mkdir(parents=True, exist_ok=True)
    arguments = options.downloads, held_out, options.seed
    _write(list(open_text(*arguments)), "\n", options.output / "sentences.txt")
    _write(list(open_passages(*arguments)), "\n\n", options.output / "passages.txt")


if __name__ == "__main__":
    main()
