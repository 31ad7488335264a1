"""Rows as a table: titles and comments set aside, the header found, numbers read."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from wikisr.errors import DatasetError
from wikisr.evaluation import rows as files
from wikisr.evaluation.cells import ANSWER_NAMES, name_key, named_pair, number
from wikisr.evaluation.rows import Row, Source

MAX_COLUMNS = 2000
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# What people and programs write in place of a number, and a number with a remark.
_FAILED_NUMBER = re.compile(
    r"n\.?/?a\.?|nan|null|none|missing|unknown|tbd|todo|-?inf(inity)?|#.*|[\W\d].*|.*\d[.,]\d.*"
    r"|.*\s\d+",
    re.IGNORECASE,
)
# "Word 1 Word 2 Score", cut at its spaces.
_SPLIT_NAMES = r"(\w+)\t1\t\1\t2(\t.*)?"


@dataclass(frozen=True)
class Table:
    """Data rows of equal length, under a header if the source has one."""

    name: str
    header: tuple[str, ...] | None
    rows: list[Row]

    @cached_property
    def number_columns(self) -> list[int]:
        """The columns in which at least half of the filled cells are numbers."""
        return [
            column
            for column, cells in self._filled.items()
            if 2 * sum(number(cell) is not None for cell in cells) >= len(cells)
        ]

    @cached_property
    def text_columns(self) -> list[int]:
        return [column for column in self._filled if column not in self.number_columns]

    @cached_property
    def _filled(self) -> dict[int, list[str]]:
        columns = zip(*(row.cells for row in self.rows), strict=True)
        return {
            i: [cell for cell in cells if cell] for i, cells in enumerate(columns) if any(cells)
        }

    def column(self, wanted: str | int) -> int:
        """Return the index of a column given by its name, or by its number from 1."""
        width = len(self.rows[0].cells)
        keys = [name_key(name) for name in self.header or ()]
        if isinstance(wanted, str) and not wanted.isdecimal():
            if keys.count(name_key(wanted)) == 1:
                return keys.index(name_key(wanted))
        elif 1 <= int(wanted) <= width:
            return int(wanted) - 1
        raise DatasetError(
            f"{self.name} has no single column {wanted!r}. "
            f"Its columns are {self.labels(range(width))}."
        )

    def labels(self, columns: Sequence[int]) -> str:
        """Name columns for a message: by number, and by header or first value."""
        names = self.header or self.rows[0].cells
        return ", ".join(f"{column + 1} ({names[column]!r})" for column in columns)

    def texts(self, column: int) -> list[str]:
        """Return a column's cells, none of which may be empty."""
        for row in self.rows:
            if not row.cells[column]:
                raise self.error(
                    row,
                    f"column {column + 1} is empty. Fill it or remove the row. (pandas empties "
                    "words such as 'null' unless it reads with keep_default_na=False.)",
                )
        return [row.cells[column] for row in self.rows]

    def numbers(self, column: int) -> list[float]:
        """Return a column's numbers; any other cell is an error."""
        cells = [row.cells[column] for row in self.rows]
        marks = {mark for mark in ".," if any(mark in cell for cell in cells)}
        values = []
        for row, cell in zip(self.rows, cells, strict=True):
            value = number(cell)
            if value is None:
                raise self.error(
                    row,
                    f"column {column + 1} holds {cell!r}, not a number. Correct or remove the "
                    "row, and put quotes around a phrase that contains the separator.",
                )
            if len(marks) > 1 and _MAYBE_THOUSANDS.fullmatch(cell):
                raise self.error(
                    row, f"{cell!r} may be a decimal or thousands. Write all numbers as 1234.5."
                )
            values.append(value)
        return values

    def error(self, row: Row, problem: str) -> DatasetError:
        shown = " | ".join(row.cells).strip(" |")[:80]
        return DatasetError(f"{self.name}, row {row.line} ({shown}): {problem}")


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a text file, an .xlsx workbook, a DataFrame or a list of tuples.

    `header` says whether the first row names the columns; by default its content decides.
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        data = files.read_bytes(path)
        if files.is_workbook(data):
            return table_of(str(path), files.workbook_rows(data, path, sheet), header)
        return table_of(str(path), files.text_rows(files.decode(data, path, encoding)), header)
    import pandas as pd

    if isinstance(source, pd.DataFrame):
        names, rows = files.frame_rows(source)
        return table_of("The DataFrame", [Row(0, names), *rows], header=True)
    return table_of("The list", files.value_rows(source), header)


def table_of(name: str, rows: list[Row], header: bool | None = None) -> Table:
    """Set apart the comments, titles and header among a source's rows."""
    width = max((len(row.cells) for row in rows), default=0)
    if width > MAX_COLUMNS or width * len(rows) > files.MAX_BYTES:
        raise DatasetError(f"{name} has a row of {width} cells. Put one pair on each line.")
    rows = [row._replace(cells=row.cells + ("",) * (width - len(row.cells))) for row in rows]
    plain = [row for row in rows if not row.marked]
    # Titles and the header stand at the top, so the lower half shows what the columns hold.
    sample = Table(name, None, plain[len(plain) // 2 :])
    top = _find_header(plain, sample, header)
    body = [row for row in plain if row.line > top.line] if top else _below_titles(plain, sample)
    if not body:
        raise DatasetError(f"{name} has no rows of data. Check that it is the right file.")
    for row in rows:
        if row.marked and _is_header(row, sample):
            if top is None and header is None and row.line < body[0].line:
                top = row._replace(cells=(row.cells[0].lstrip("# "), *row.cells[1:]))
        elif row.marked and re.match(r"#[^#\s]", row.cells[0]) and _is_data(row, sample):
            raise sample.error(
                row,
                "this may be a comment or a word that begins with #. Put a space after the # "
                "of a comment, or double quotes around the word.",
            )
    return _under_header(Table(name, None, body), top.cells) if top else Table(name, None, body)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_data(row: Row, sample: Table) -> bool:
    if sample.number_columns:
        return any(number(row.cells[column]) is not None for column in sample.number_columns)
    return _filled(row) >= len(sample.text_columns)


def _is_header(row: Row, sample: Table) -> bool:
    cells = [cell for cell in row.cells if cell]
    numbers = [cell for cell in cells if number(cell) is not None]
    if len(cells) > 1 and cells == [str(i) for i in range(len(cells))]:
        return True  # as pandas saves unnamed columns
    if len(numbers) == 1 or numbers != [str(i + 1) for i in range(len(numbers))]:
        return False  # a header's only numbers are those of raters
    if named_pair(row.cells) or (len(cells) > 3 and name_key(cells[-1]) in ANSWER_NAMES):
        return True
    labels = (row.cells[column] for column in sample.number_columns)
    return all(row.cells[column] for column in sample.text_columns[:2]) and any(
        label and not _FAILED_NUMBER.fullmatch(label) for label in labels
    )


def _find_header(rows: list[Row], sample: Table, header: bool | None) -> Row | None:
    if header is not None:
        return next((row for row in rows if header and (_filled(row) > 1 or row.line == 0)), None)
    found = None
    for row in rows:
        if _is_header(row, sample):
            if named_pair(row.cells):
                return row
            # Directly below a header, a row without a number is faulty data.
            if found and row.line == found.line + 1:
                break
            found = row
        elif _is_data(row, sample):
            break
    return found


def _below_titles(rows: list[Row], sample: Table) -> list[Row]:
    """Without a header, a title is what stands apart from the data or cannot be a row of it."""
    start = next((i for i, row in enumerate(rows) if _is_data(row, sample)), 0)
    above = rows[:start]
    apart = bool(above) and rows[start].line > above[-1].line + 1
    prose = bool(sample.number_columns) and all(
        _filled(row) == 1 and not "".join(row.cells)[-1].isdigit() for row in above
    )
    return rows[start:] if apart or prose else rows


def _under_header(table: Table, names: tuple[str, ...]) -> Table:
    if not any(row.cells[-1] for row in table.rows) and re.fullmatch(
        _SPLIT_NAMES, "\t".join(names)
    ):
        names = (names[0] + "1", names[2] + "2", *names[4:], "", "")
    last = max((i for i, name in enumerate(names) if name), default=len(names))
    if last + 2 == len(names) and all(r.cells[0].isdecimal() and r.cells[-1] for r in table.rows):
        return replace(table, header=("", *names[:-1]))  # R leaves its row numbers unnamed
    for row in table.rows:
        if any(number(cell) is not None for cell in row.cells[last + 1 :]):
            raise table.error(
                row,
                "it has more cells than the header. Put quotes around a phrase or a decimal "
                "comma that contains the separator, or name the column.",
            )
    return replace(table, header=names)
