"""The pages and categories of a wiki at one time."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from wikisr.reader import Counts, Reader

if TYPE_CHECKING:
    from wikisr.api.wiki import Wiki

Result = TypeVar("Result")


@dataclass(frozen=True, repr=False)
class Browsing:
    """The part of `Snapshot` that looks things up rather than scoring them."""

    wiki: "Wiki"
    time: datetime

    @property
    def reader(self) -> Reader:
        """The data as it is now, in the form that measures receive."""
        return self.wiki.readers([self.time])[0]

    def read(self, compute: Callable[[Reader], Result]) -> Result:
        """Return `compute(reader)`, from one state of the data."""
        return self.wiki.read(compute, self.time)

    def counts(self) -> Counts:
        return self.read(Reader.counts)
