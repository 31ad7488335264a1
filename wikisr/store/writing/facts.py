"""Appending what was derived from pages' histories."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from wikisr.history.facts import Facts, Intervals
from wikisr.history.states import Phase
from wikisr.store.binary import Column, copy, timestamps
from wikisr.store.database import Session
from wikisr.store.writing.packing import stage
from wikisr.wikitext import fold


def append_facts(session: Session, batch_id: int, facts: Facts) -> None:
    def append(table: str, key: str, intervals: Intervals, **more: Column) -> None:
        if not len(intervals.pages):
            return
        # Rows go by page, so that one page's rows share a disk block.
        order = np.argsort(intervals.pages, kind="stable")
        columns: dict[str, Column] = {
            "page_id": ("int4", intervals.pages[order].tolist()),
            "batch_id": ("int4", repeat(batch_id)),
            "valid_from": timestamps(intervals.starts[order]),
            "valid_to": timestamps(intervals.ends[order]),
            key: ("text", map(intervals.keys.__getitem__, intervals.indexes[order].tolist())),
        }
        if table == "category_link":
            columns["position"] = ("int4", (intervals.counts[order] - 1).tolist())
        copy(session, table, columns | more)

    _append_claims(session, batch_id, facts.phases)
    append("link", "target_title", facts.links)
    append("category_link", "category_title", facts.categories)
    for is_passed_on, uses in enumerate([facts.templates, facts.passed_on_templates]):
        flag = ("bool", repeat(bool(is_passed_on)))
        append("template_use", "template_title", uses, is_passed_on=flag)
    stage(session, batch_id, {"word": facts.words, "anchor": facts.anchors, "tally": facts.tallies})


def _append_claims(session: Session, batch_id: int, phases: Sequence[Phase]) -> None:
    titles = [phase.naming.title for phase in phases]
    targets = [phase.target or (None, None) for phase in phases]
    columns: dict[str, Column] = {
        "page_id": ("int4", [phase.page_id for phase in phases]),
        "batch_id": ("int4", repeat(batch_id)),
        "valid_from": timestamps([phase.start for phase in phases]),
        "valid_to": timestamps([phase.end for phase in phases]),
        "held_until": timestamps([phase.naming.end for phase in phases]),
        "is_moved_in": ("bool", [phase.naming.is_moved_in for phase in phases]),
        "namespace": ("int4", [title.namespace for title in titles]),
        "title": ("text", [title.text for title in titles]),
        "folded_title": ("text", [fold(title.text) for title in titles]),
        "is_redirect": ("bool", [phase.is_redirect for phase in phases]),
        "redirect_namespace": ("int4", [target[0] for target in targets]),
        "redirect_title": ("text", [target[1] for target in targets]),
    }
    copy(session, "title_claim", columns)
