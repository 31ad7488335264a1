"""From a word to the articles that it may mean."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from wikisr.reader.links import Links
from wikisr.reader.pages import Pages
from wikisr.reader.scope import Scope
from wikisr.store.queries import pages, postings
from wikisr.wikitext import MAIN, fold


@dataclass(frozen=True)
class Article:
    """One article, whatever its title at the time. `label` only names it in results."""

    id: int
    label: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.label or f"page {self.id}"


Word: TypeAlias = str | Article
Pair: TypeAlias = tuple[Word, Word]

# A title to try, and whether it counts only if it leads to a disambiguation page.
_Candidate: TypeAlias = tuple[str, bool]
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Senses:
    def __init__(self, scope: Scope, links: Links, articles: Pages) -> None:
        self._scope, self._links, self._pages = scope, links, articles

    def by_title(
        self, words: Iterable[Word], *, suffix: bool = True
    ) -> dict[Word, tuple[int, ...]]:
        """Return the ids of the articles that each word leads to as a title, sorted.

        That is the article with that title, a redirect's target, or what a disambiguation page
        lists; with `suffix` also what "Word (disambiguation)" lists. Letter case is ignored only
        if nothing is found with it.
        """

        def find(new: list[Word]) -> dict[Word, tuple[int, ...]]:
            candidates = {w: self._candidates(w, suffix) for w in new if isinstance(w, str)}
            found = self._resolve(candidates)
            found |= self._resolve(
                self._in_any_case({w: candidates[w] for w in found if not found[w]})
            )
            pinned = [word for word in new if isinstance(word, Article)]
            meanings = self._meanings(word.id for word in pinned)
            senses: dict[Word, tuple[int, ...]] = dict(found.items())
            return senses | {word: (word.id,) if word.id in meanings else () for word in pinned}

        return self._scope.cached_each(("senses", suffix), words, find)

    def by_anchor(self, words: Iterable[Word]) -> dict[Word, Counter[int]]:
        """Return how many links with each word as their text, in any case, led to each article."""

        def find(new: list[Word]) -> dict[Word, Counter[int]]:
            keys = {word: _anchor_key(word) for word in new}
            counts = self._count_links([key for key in keys.values() if key])
            return {word: counts.get(key, Counter()) for word, key in keys.items()}

        return self._scope.cached_each("anchor senses", words, find)

    def _count_links(self, anchors: list[str]) -> dict[str, Counter[int]]:
        moment = self._scope.moment
        targets = self._scope.cached_each(
            "anchors", anchors, lambda new: postings.of_anchors(moment, new), timeless=True
        )
        titles = list({title for found in targets.values() for title, _ in found})
        rows = pages.articles_titled(moment, titles) if titles else []
        articles = {title: page_id for title, page_id, disambiguates in rows if not disambiguates}
        counts: dict[str, Counter[int]] = defaultdict(Counter)
        for anchor, found in targets.items():
            for title, links in found:
                if (article := articles.get(title)) is not None:
                    held = links.holds_at(moment.second) & (links.pages != article)
                    counts[anchor][article] += int(links.counts[held].sum())
        return {anchor: +counted for anchor, counted in counts.items()}

    def _candidates(self, word: str, suffix: bool) -> list[_Candidate]:
        site = self._scope.site
        title = site.parse_title(word)
        # As a title, "C#" would be cut at its "#" and so mean the article "C".
        if title is None or title.namespace != MAIN or "#" in word.replace("&#", ""):
            return []
        endings = site.language_facts.disambiguation_suffixes if suffix else ()
        return [(title.text, False), *((f"{title.text} {ending}", True) for ending in endings)]

    def _in_any_case(self, words: Mapping[str, list[_Candidate]]) -> dict[str, list[_Candidate]]:
        keys = [fold(title) for candidates in words.values() for title, _ in candidates]
        titles = defaultdict(list)
        for key, title in pages.titles_folded_to(self._scope.moment, keys) if keys else ():
            titles[key].append(title)
        return {
            word: [(other, must) for title, must in candidates for other in titles[fold(title)]]
            for word, candidates in words.items()
        }

    def _resolve(self, words: Mapping[str, list[_Candidate]]) -> dict[str, tuple[int, ...]]:
        titles = [title for candidates in words.values() for title, _ in candidates]
        rows = pages.articles_titled(self._scope.moment, titles) if titles else []
        articles = {title: page_id for title, page_id, disambiguates in rows if not disambiguates}
        lists = {title: page_id for title, page_id, disambiguates in rows if disambiguates}
        listed = {page: ids.tolist() for page, ids in self._links.outgoing(lists.values()).items()}
        meanings = self._meanings(page_id for ids in listed.values() for page_id in ids)

        def senses(title: str, must_disambiguate: bool) -> list[int]:
            if title in lists:
                return [page_id for page_id in listed[lists[title]] if page_id in meanings]
            return [articles[title]] if title in articles and not must_disambiguate else []

        return {
            word: tuple(sorted({sense for option in candidates for sense in senses(*option)}))
            for word, candidates in words.items()
        }

    def _meanings(self, page_ids: Iterable[int]) -> set[int]:
        """Return those pages that can be a sense: articles, but no disambiguation pages."""
        rows = self._pages.rows(page_ids).values()
        return {row.id for row in rows if row.is_article and not row.is_disambiguation}


def _anchor_key(word: Word) -> str:
    """Return the word as link texts are stored, or "" if none can equal it."""
    return "" if isinstance(word, Article) or _UNSTORABLE.search(word) else fold(word)
