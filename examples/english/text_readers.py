"""How to read each open text's folder. A reader gives its paragraphs, in their own order."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

# Stands for what cannot be given as text, such as a formula, so that the sentence around it is
# left out. As a paragraph of its own, it marks a break in the running text.
LOST = "\ufffd"

_LOST_ELEMENTS = {"math", "sub", "sup", "equation", "list", "table", "media", "newline", "cite"}
# Quotations and notes may belong to someone other than the book's owner.
_QUOTATIONS = {"quote", "blockquote"}
_ASIDES = {"note", "footnote", "figure", "solution", "metadata", "teiHeader"}
_BREAKS = {"section", "div", "exercise", "hr", "list", "equation"}
_BACK_MATTER = re.compile(r"reference|reading|further|fill-in|matching")
_CITATION = re.compile(r"[.)] \d{4}[a-z]?\.\s|\w: [A-Z][\w &]+(Press|Books)\b")
_OPEN_STORY = re.compile(r"^\* License: \[(CC-BY|Public Domain)\]$", re.MULTILINE)
_OPEN_IN_INDEX = re.compile(r"^(\d+) \|.*\| (?:\[CC.BY\]\S*|Public Domain)$", re.MULTILINE)
_SPEECH = re.compile(r"[“\"]([A-Z][^“”\"]*[.?!])[”\"]")


def read_openstax(folder: Path) -> Iterator[str]:
    for file in sorted(folder.glob("modules/*/index.cnxml")):
        root = ElementTree.parse(file).getroot()
        if root.findtext("{*}title") != "Preface":
            for paragraph in _document(_paragraphs(root, "para")):
                is_reference = _CITATION.search(paragraph)
                yield LOST if is_reference else re.sub(rf" \((see )?{LOST}\)", "", paragraph)


def read_milestones(folder: Path) -> Iterator[str]:
    for file in sorted(folder.glob("chapters/*.xml")):
        yield from _document(_paragraphs(ElementTree.parse(file).getroot(), "p"))


def read_standard_ebook(folder: Path) -> Iterator[str]:
    for file in sorted(folder.glob("src/epub/text/chapter-*.xhtml")):
        yield from _document(_paragraphs(ElementTree.parse(file).getroot(), "p"))


def read_litbank(folder: Path, books: Iterable[int]) -> Iterator[str]:
    """Books by their Project Gutenberg numbers. Verse and letters, being indented, are left out."""
    for book in books:
        for file in folder.glob(f"original/{book}_*.txt"):
            text = file.read_text(encoding="utf-8").replace("_", "")
            text = text.partition("\nTranscriber's Notes")[0]
            for paragraph in _document(re.split(r"\n\s*\n", re.sub("-{2,}", "—", text))):
                yield LOST if "\n  " in paragraph else paragraph


def read_litbank_speech(folder: Path, books: Iterable[int]) -> Iterator[str]:
    """What the characters say, where it is quoted in whole sentences."""
    for paragraph in read_litbank(folder, books):
        yield from _SPEECH.findall(paragraph)


def read_storybooks(folder: Path) -> Iterator[str]:
    """Stories that are CC BY or public domain by their own file and by the index, which differ."""
    for index in folder.glob("en/README.md"):
        for number in _OPEN_IN_INDEX.findall(index.read_text(encoding="utf-8")):
            for file in index.parent.glob(f"{number}_*.md"):
                text = file.read_text(encoding="utf-8")
                if _OPEN_STORY.search(text):
                    _title, *pages, _credits = re.split(r"^##$", text, flags=re.MULTILINE)
                    yield from _document(re.split(r"\n\s*\n", "\n".join(pages)))


def read_factbook(folder: Path) -> Iterator[str]:
    """Each country's background. Surnames, which are printed in capitals, get ordinary case."""
    for file in sorted(folder.glob("*/??.json")):
        country = json.loads(file.read_bytes())
        background = country.get("Introduction", {}).get("Background", {}).get("text", "")
        for paragraph in _document(re.split(r"</?p>|<br ?/?>", background)):
            text = html.unescape(re.sub(r"<[^>]*>", "", paragraph))
            yield re.sub(r"\b[A-Z]{5,}\b", lambda name: name[0].title(), text)


def read_wikinews(folder: Path) -> Iterator[str]:
    """GUM's news and interviews. Most of its other genres have stricter licences."""
    for genre in ("news", "interview"):
        for file in sorted(folder.glob(f"dep/GUM_{genre}_*.conllu")):
            text = file.read_text(encoding="utf-8")
            yield from _document(re.findall(r"^# text = (.*)", text, re.MULTILINE))


def read_strategyqa(folder: Path) -> Iterator[str]:
    """The questions and their steps, without the evidence, which is from Wikipedia."""
    for split in ("train", "dev"):
        for item in json.loads((folder / f"data/strategyqa/{split}.json").read_bytes()):
            yield from (item["question"], *item["decomposition"])


def read_gsm8k(folder: Path) -> Iterator[str]:
    for line in (folder / "grade_school_math/data/train.jsonl").read_bytes().splitlines():
        yield json.loads(line)["question"]


def read_taskmaster(folder: Path) -> Iterator[str]:
    return _turns(folder.glob("TM-4-2024/data/*.json"), "utterances")


def read_casino(folder: Path) -> Iterator[str]:
    return _turns(folder.glob("data/split/*.json"), "chat_logs")


def _turns(files: Iterable[Path], key: str) -> Iterator[str]:
    for file in sorted(files):
        for dialogue in json.loads(file.read_bytes()):
            yield from (turn["text"] for turn in dialogue[key])


def _document(paragraphs: Iterable[str]) -> Iterator[str]:
    yield from paragraphs
    yield LOST


def _paragraphs(element: ElementTree.Element, tag: str) -> Iterator[str]:
    name = _name(element)
    if name == tag:
        yield _text(element)
    elif name in _QUOTATIONS or _BACK_MATTER.search(element.get("class", "")):
        yield LOST
    elif name not in _ASIDES:
        edge = [LOST] if name in _BREAKS else []
        yield from edge
        for child in element:
            yield from _paragraphs(child, tag)
        yield from edge


def _text(element: ElementTree.Element) -> str:
    name = _name(element)
    if name in ("footnote", "note", "title"):
        return ""
    inside = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    is_lost = name in _LOST_ELEMENTS | _QUOTATIONS | _ASIDES or (name == "link" and not inside)
    return LOST if is_lost else inside


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
