"""A page as it was at a snapshot's time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wikisr.api.snapshot import Snapshot


@dataclass(frozen=True)
class Page:
    snapshot: "Snapshot"
    id: int
    namespace: int
    title: str
    is_redirect: bool
    is_disambiguation: bool
