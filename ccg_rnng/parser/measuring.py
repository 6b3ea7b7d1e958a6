"""Surprisal for Python's callers, from a parser or from a language model alone."""

from collections.abc import Iterable, Iterator

from ccg_rnng.parser.inputs import each_sentence, text_or_tokens
from ccg_rnng.sentence import Sentence, Window
from ccg_rnng.stimuli.marks import refuse_broken_word
from ccg_rnng.surprisal.words import Measurer, TextOrTokens, WordRow, divide, measure, new_passage
from ccg_rnng.text.available_lines import as_available


class Measuring(Measurer):
    def surprisal(
        self,
        sentence: TextOrTokens,
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        effort: bool = False,
        window: Window | None = None,
    ) -> list[WordRow]:
        """A row for each word as it is displayed, and one for the end of each sentence."""
        return next(self.surprisal_all([sentence], beam, word_beam, effort=effort, window=window))

    def surprisal_all(
        self,
        sentences: Iterable[TextOrTokens],
        beam: int | None = None,
        word_beam: int | None = None,
        *,
        effort: bool = False,
        window: Window | None = None,
    ) -> Iterator[list[WordRow]]:
        """Each text is a passage, and a blank one has no rows. With `effort`, each row's
        `lookahead` has the node counts of the sentence's best parse."""
        new_passage(self, window)  # so that a wrong window is refused at once
        read = each_sentence(sentences, lambda text: self._passage(text, window))
        divided = as_available(text for _, text in read)
        return (rows for texts in divided for rows in measure(self, texts, beam, word_beam, effort))

    def _passage(self, text: TextOrTokens, window: Window | None) -> list[Sentence]:
        if isinstance(text := text_or_tokens(text), str):
            refuse_broken_word(text)
        return list(map(new_passage(self, window).read, divide(self.tokenizer, text)))
