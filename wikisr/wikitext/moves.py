"""Page moves, as the edit summaries that MediaWiki writes record them."""

import re

from wikisr.wikitext.language import shared_facts
from wikisr.wikitext.site import Site
from wikisr.wikitext.titles import Title

# The wording varies by language and year, but the first two links are the titles, without labels.
_LINKED = re.compile(r"[^\[]*+\[\[([^\[\]|#]++)\]\]([^\[]*+)\[\[([^\[\]|#]++)\]\]")
_UNLINKED_WORDING = " moved to "


def parse_move(comment: str, site: Site) -> tuple[Title, Title] | None:
    """Return the old and the new title if an edit summary could be that of a move.

    Many other summaries link two pages. It is a move only if the revision's text is unchanged
    and the page went on under the new title, which the caller has to check.
    """
    if match := _LINKED.match(comment):
        first, between, second = match.groups()
        if between.strip() in shared_facts()["new_title_first"]:
            first, second = second, first
    elif _UNLINKED_WORDING in comment:
        first, _, second = comment.partition(_UNLINKED_WORDING)
    else:
        return None
    old, new = site.parse_title(first), site.parse_title(second)
    return (old, new) if old and new and old != new else None
