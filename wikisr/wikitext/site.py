"""One wiki's configuration: what its dump's header says, completed from the language data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wikisr.wikitext.language import Language, facts_of, find_language, shared_facts
from wikisr.wikitext.titles import MAIN, PROJECT, Title, TitleRules, split_prefix, tidy

# The Wikimedia projects that have an edition per language, with the prefix that leads to each.
_PROJECT_PREFIXES = {
    "wikipedia": "w",
    "wiktionary": "wikt",
    "wikibooks": "b",
    "wikinews": "n",
    "wikiquote": "q",
    "wikisource": "s",
    "wikiversity": "v",
    "wikivoyage": "voy",
}
_PROJECTS = "|".join(_PROJECT_PREFIXES)
_WIKIMEDIA_URL = re.compile(rf"//([a-z-]+)\.({_PROJECTS})\.org\b")
_WIKIMEDIA_DATABASE = re.compile(rf"([a-z_]+?)({_PROJECTS}|wiki)")
_DOTTED_CAPITAL_I = frozenset({"az", "kaa", "tr"})


@dataclass(frozen=True)
class Site:
    """A wiki, as the header of its dump describes it. Only the language is needed.

    >>> Site("de").parse_title("bild:köln_2006.jpg")
    Title(namespace=6, text='Köln 2006.jpg')
    """

    language: str
    name: str = ""
    namespaces: tuple[tuple[int, str], ...] = ()
    case_sensitive: frozenset[int] = frozenset()
    base_url: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "name": self.name,
            "namespaces": [list(namespace) for namespace in self.namespaces],
            "case_sensitive": sorted(self.case_sensitive),
            "base_url": self.base_url,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Site":
        namespaces = tuple((number, name) for number, name in data["namespaces"])
        case_sensitive = frozenset(data["case_sensitive"])
        return cls(data["language"], data["name"], namespaces, case_sensitive, data["base_url"])

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the fields without the tables derived from them."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def parse_title(self, text: str, default_namespace: int = MAIN) -> Title | None:
        """Normalise a typed title; None if it is invalid or on another wiki."""
        target = self.title_rules.parse(text.strip(), default_namespace)
        if target is None or target.interwiki or not target.text:
            return None
        return Title(target.namespace, target.text)

    def page_title(self, dump_title: str, namespace: int | None) -> Title:
        """Split a dump's `<title>`, trusting its `<ns>` where it has one."""
        text = tidy(dump_title)
        prefix, rest = split_prefix(text)
        if namespace is None:
            # A dump writes its header's names, so an alias there is part of an article's title.
            known = self._header_numbers or self.title_rules.namespaces
            namespace = known.get(prefix, MAIN)
        return Title(namespace, rest if namespace != MAIN and rest else text)

    def full_title(self, title: Title) -> str:
        """Return the title with its namespace's local name in front."""
        if title.namespace == MAIN:
            return title.text
        prefix = self._names.get(title.namespace, f"Namespace {title.namespace}")
        return f"{prefix}:{title.text}"

    @cached_property
    def language_facts(self) -> Language:
        return find_language(self.language or self._edition[0])

    @cached_property
    def title_rules(self) -> TitleRules:
        edition, project = self._edition
        numbers = dict(self.language_facts.namespace_numbers)
        if project:
            numbers[project] = PROJECT
            numbers[f"{project} talk"] = PROJECT + 1
        numbers |= self._header_numbers
        for alias, name in facts_of(f"{edition}.{project}").get("aliases", {}).items():
            if name in numbers:
                numbers.setdefault(alias, numbers[name])
        shared = shared_facts()
        own_prefixes = {edition, _PROJECT_PREFIXES[project]} if project else {self.language.lower()}
        return TitleRules(
            namespaces=numbers,
            interwikis=frozenset(shared["language_prefixes"] + shared["other_prefixes"]),
            own_prefixes=frozenset(own_prefixes - {""}),
            case_sensitive=self.case_sensitive,
            has_dotted_capital_i=self.language_facts.code in _DOTTED_CAPITAL_I,
        )

    @cached_property
    def _header_numbers(self) -> dict[str, int]:
        return {tidy(name).lower(): number for number, name in self.namespaces if name}

    @cached_property
    def _names(self) -> dict[int, str]:
        return self.language_facts.namespace_names | dict(self.namespaces)

    @cached_property
    def _edition(self) -> tuple[str, str]:
        """Such as ("simple", "wikipedia") for a Wikimedia wiki; empty strings for any other."""
        if match := _WIKIMEDIA_URL.search(self.base_url):
            return match[1], match[2]
        if match := _WIKIMEDIA_DATABASE.fullmatch(self.name):
            edition = match[1].replace("_", "-")
            if edition in shared_facts()["language_prefixes"]:
                return edition, "wikipedia" if match[2] == "wiki" else match[2]
        return "", ""
