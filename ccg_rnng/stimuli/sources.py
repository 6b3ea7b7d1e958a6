"""Whether the user's stimuli are a table or lines of text, and reading them as that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ccg_rnng.errors import CcgRnngError
from ccg_rnng.formats.files import FilePath, display_name, read_arriving_lines
from ccg_rnng.stimuli.delimited import has_header, read_delimited
from ccg_rnng.stimuli.frames import FRAME_NAME, DataFrame, read_frame
from ccg_rnng.stimuli.layout import ROWS
from ccg_rnng.stimuli.marks import refuse_marked_lines, with_whole_words
from ccg_rnng.stimuli.recognition import (
    DELIMITED,
    OTHER_WORKBOOKS,
    WORKBOOKS,
    is_plainly_table,
    is_table,
)
from ccg_rnng.stimuli.tables import TITLE_LINES, Table, has_suffix, table_of
from ccg_rnng.text.available_lines import opening_of, with_opening_checked
from ccg_rnng.text.lines import noting_prose, require_text


@dataclass(frozen=True, kw_only=True)
class Source:
    """A file or a data frame, with what the options say of it."""

    path: FilePath | DataFrame
    names: Sequence[str]
    """Those that the column of stimuli may have."""
    has_layout: bool
    rows: str | None
    sheet: str | None
    prose: bool
    pretokenized: bool
    keep_marks: bool

    @property
    def file(self) -> str:
        return FRAME_NAME if isinstance(self.path, DataFrame) else display_name(self.path)

    def read(self) -> Table | Iterator[str]:
        """Lines are read only as they are needed."""
        self._check_options()
        path, file, names = self.path, self.file, self.names
        if isinstance(path, DataFrame):
            return table_of(read_frame(path), names, file)
        if has_suffix(file, *WORKBOOKS):
            from ccg_rnng.stimuli.workbooks import read_sheet

            return table_of(read_sheet(file, self.sheet), names, file)
        lines = read_arriving_lines(path)
        if self.prose:
            return require_text(with_opening_checked(lines, TITLE_LINES, self._refuse_table), path)
        opening, rest = opening_of(lines, TITLE_LINES, self._can_answer)
        is_declared = self.has_layout or self.rows or has_suffix(file, *DELIMITED)
        if self.rows != "lines" and (is_declared or is_table(opening, names, file)):
            return read_delimited(list(filter(None, rest)), names, file)
        self._require_plain_text(opening)
        return require_text(self._checked(rest), path)

    def _check_options(self) -> None:
        file, rows = self.file, self.rows
        is_workbook, has_columns = (
            has_suffix(file, *WORKBOOKS),
            self.has_layout or file == FRAME_NAME,
        )
        if rows not in (None, *ROWS):
            raise CcgRnngError(f"rows must be one of {', '.join(ROWS)}, not '{rows}'")
        if rows == "lines" and (has_columns or is_workbook):
            cause = "--rows lines is for plain text, which has no columns"
            raise CcgRnngError(f"{cause}: give a table a header, and --rows sentences", file)
        if self.prose and (has_columns or rows or is_plainly_table(file, ())):
            raise CcgRnngError("--prose is for running text, which has no rows or columns", file)
        if has_suffix(file, *OTHER_WORKBOOKS):
            raise CcgRnngError("only an .xlsx workbook can be read: save this as one", file)
        if self.sheet and not is_workbook:
            raise CcgRnngError("only an .xlsx workbook has sheets: leave out --sheet", file)

    def _can_answer(self, opening: list[str]) -> bool:
        """At a pause in a pipe. After a table's header, the rows are still to come."""
        has_text = any(map(str.strip, opening))
        return has_text and (self.rows == "lines" or not has_header(opening, self.names))

    def _checked(self, lines: Iterator[str]) -> Iterator[str]:
        lines = with_opening_checked(lines, TITLE_LINES, self._require_plain_text)
        if not self.rows:
            lines = noting_prose(lines, self.file, divides_lines=not self.pretokenized)
        return lines if self.keep_marks else with_whole_words(lines, self.file)

    def _require_plain_text(self, opening: list[str]) -> None:
        if self.rows != "lines" and is_table(opening, self.names, self.file):
            raise CcgRnngError("this began as text and is a table: give --column", self.file)
        if not self.keep_marks:
            refuse_marked_lines(opening, self.file)

    def _refuse_table(self, opening: list[str]) -> None:
        if is_plainly_table(self.file, opening):
            raise CcgRnngError("this is a table, not running text: leave out --prose", self.file)
