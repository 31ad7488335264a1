"""What counts as a link, category, template and redirect. Link cases are MediaWiki's answers."""

import pytest

from tests.wikitext.samples import ENGLISH
from wikisr.wikitext import (
    CATEGORY,
    DISAMBIG,
    HIDDENCAT,
    MAIN,
    TEMPLATE,
    Link,
    Site,
    Title,
    counts_as_link,
    scan,
    split_redirect,
    transcluded,
)


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[a]] [[b_c|d]] [[ e#f ]] [[:g]]", ["A", "B c", "E", "G"]),
        ("[[#a]] [[ ]] [[]] [[a|]] [[b\nc]] [[[d]]] [[e]", []),
        ("[[a|b\nc]] [[d|[e]]] [[[[f]]", ["A", "D", "F"]),
        ("[[a|[[b]]]]", ["B"]),
        ("[[a%20b]] [[c%2520d]] [[%C3%A9]] [[%E9]] [[100%]]", ["A b", "É", "100%"]),
        ("[[a&amp;b]] [[c&nbsp;d]] [[AT&T]] [[e&foo;]] [[f&#150;g]]", ["A&b", "C d", "AT&T"]),
        ("[[CSI: Miami]] [[Help:a]] [[de:b]] [[:de:c]] [[wikt:d]] [[tokipona:e]]", ["CSI: Miami"]),
        ("[[en:a]] [[w:b]] [[w:en:c]] [[de:en:d]]", ["A", "B", "C"]),
        ("[[http://a]] [[//b]] [[mailto:c]] [[../d]] [[e~~~]] [[f#g{h]]", []),
        ("<!-- [[a]] --> [[b<!-- c -->d]] <!-- [[e]]", ["Bd"]),
        ("<NOWIKI>[[a]]</nowiki > <pre x=1>[[b]]</pre> [[c<nowiki/>d]] <nowiki>[[e]]", ["E"]),
        ("<math>[[a]]</math><syntaxhighlight>[[b]]</syntaxhighlight><code>[[c]]</code>", ["C"]),
        ("<includeonly>[[a]]</includeonly><noinclude>[[b]]</noinclude><includeonly>[[c]]", ["B"]),
        ("<nowiki><!--</nowiki>[[a]]<!-- <nowiki> -->[[b]]</nowiki>", ["A", "B"]),
        ("<ref>[[a]]</ref> [http://x.org [[b]] c] {{d|e=[[f]]}}", ["A", "B", "F"]),
        ("<ref>a <!-- b</ref> [[c]]", ["C"]),
        ("[[{{a}}]] [[b|{{c|d}}]]", ["B"]),
        ("[[File:a.png|thumb|[[b]] and [[c|d]]]] [[File:e.png|[[f]]", ["B", "C", "F"]),
        ("[[File:a.png|link=b]] [[File:a.png|link=http://c]] [[File:a.png|link=]]", ["B"]),
        ('<gallery caption="[[a]]">\nb.png|[[c]]\nb.png|link=d\n</gallery>', ["A", "C", "D"]),
        ("<gallery>\n[[File:a.png|[[b]]]]\nc [[d]]\ne.png|[[f]] {{\n</gallery>", ["F"]),
        ("<imagemap>\nFile:a.png|[[b]]\nrect 0 0 1 1 [[c|d]]\n</imagemap>", ["B", "C"]),
    ],
)
def test_link_targets(text, targets):
    assert [link.target for link in scan(text, ENGLISH).links] == targets


@pytest.mark.parametrize(
    ("language", "text", "anchor"),
    [
        ("en", "[[cat]]s, dogs", "cats"),
        ("en", "[[:cat]]<nowiki/>s", "cat"),
        ("en", "[[a|''big''  <b>cat</b>&nbsp;&amp;\nco]]", "big cat & co"),
        ("en", "[[a|b{{c|d}}<ref>e</ref>]]", "b"),
        ("en", "[[a|!b|c]]", "!b|c"),
        ("en", "[[caf]]é", "caf"),
        ("de", "[[Stra]]ßen", "Straßen"),
        ("ru", "[[кошк]]ами", "кошками"),
        ("zh", "[[猫]]是动物", "猫"),
        ("en", f"[[a|{'b' * 999}]]", "b" * 255),
    ],
)
def test_anchor_is_the_visible_text_with_its_trail(language, text, anchor):
    assert [link.anchor for link in scan(text, Site(language)).links] == [anchor]


def test_a_footnote_left_open_in_one_label_spares_the_next():
    assert [link.anchor for link in scan("[[a|b<ref>c]] [[d]]", ENGLISH).links] == ["b", "d"]


def test_links_are_counted_by_anchor_and_fragment():
    assert scan("[[a]] [[A|a]] [[a|b]] [[a#c|b]]", ENGLISH).links == {
        Link("A", "a", False): 2,
        Link("A", "b", False): 1,
        Link("A", "b", True): 1,
    }


def test_self_links_and_subpages_depend_on_the_page():
    assert not counts_as_link(Link("A", "", False), Title(MAIN, "A"))
    assert counts_as_link(Link("A", "", True), Title(MAIN, "A"))
    assert counts_as_link(Link("A", "", False), Title(CATEGORY, "A"))
    assert counts_as_link(Link("/Talk", "", False), Title(MAIN, "A"))
    assert not counts_as_link(Link("/doc", "", False), Title(TEMPLATE, "A"))


def test_categories_are_in_order_of_first_mention_without_sort_keys():
    text = "[[Category:b|z]] [[ category : a_c ]] [[:Category:d]] [[Category:B]] [[Category:]]"
    assert scan(text, ENGLISH).categories == ["B", "A c"]
    assert scan("[[KATEGORIE:ä]][[Category:b]]", Site("de")).categories == ["Ä", "B"]


@pytest.mark.parametrize(
    ("text", "templates"),
    [
        ("{{a}}{{ a_b\n|c={{d}} }}{{A<!-- e -->}}", {"A": 2, "A b": 1, "D": 1}),
        ("{{msg:a}}{{SUBST:a}}{{template:a}}{{subst:Template:a}}", {"A": 4}),
        ("{{#if:a|{{b}}}}{{lc:c}}{{PAGENAME}}{{DEFAULTSORT:d}}{{!}}{{{e}}}", {"B": 1}),
        ("{{Pagename}}{{Infobox: war}}", {"Pagename": 1, "Infobox: war": 1}),
        ("{{:a}}{{User:b}}{{/c}}{{de:d}}{{}}{{e {{f}}}}{{g|", {"F": 1}),
        ("<nowiki>{{a}} __DISAMBIG__</nowiki><!-- {{b}} -->", {}),
        ("__DISAMBIG__ {{a|__HIDDENCAT__}} __NOTOC__", {DISAMBIG: 1, "A": 1, HIDDENCAT: 1}),
    ],
)
def test_templates(text, templates):
    assert scan(text, ENGLISH).templates == templates


def test_localised_templates_and_switches():
    text = "{{Vorlage:a}}{{SEITENNAME}}{{SORTIERUNG:b}}__VERSTECKTE_KATEGORIE__"
    assert scan(text, Site("de")).templates == {"A": 1, HIDDENCAT: 1}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "#REDIRECT [[a_b#c|d]] e", (Title(MAIN, "A b"), b" e")),
        ("en", " \n#redirect:\n[[caf%C3%A9]]", (Title(MAIN, "Café"), b"")),
        ("en", "#REDIRECT[[:Category:a]]", (Title(CATEGORY, "A"), b"")),
        ("en", "#REDIRECT [[de:a]]", (None, b"")),
        ("de", "#weiterleitung [[a]]", (Title(MAIN, "A"), b"")),
        ("ksh", "#WEITERLEITUNG [[a]]", (Title(MAIN, "A"), b"")),
        ("ru", "#ПеренаПРАВЛЕНИЕ [[а]]", (Title(MAIN, "А"), b"")),
        ("fr", "#REDIRECTION [[a]]", (Title(MAIN, "A"), b"")),
        ("en", "#REDIRECTION [[a]]", None),
        ("en", "a #REDIRECT [[a]]", None),
        ("en", "#REDIRECT [[#a]]", None),
        ("en", "#REDIRECT [[a<b]]", None),
        ("en", "#REDIRECT [[a\n]]", None),
    ],
)
def test_redirects(language, text, expected):
    assert split_redirect(text.encode(), Site(language)) == expected


def test_a_redirect_can_carry_categories_and_its_target_is_no_link():
    content = scan("#REDIRECT [[a]] [[Category:b]]", ENGLISH)
    assert (content.redirect, content.categories) == (Title(MAIN, "A"), ["B"])
    assert not content.links and not content.words


@pytest.mark.parametrize(
    ("text", "received"),
    [
        ("a<noinclude>b</noinclude><INCLUDEONLY>c</includeonly><noinclude>d", "ac"),
        (
            "a<onlyinclude>b<noinclude>c</noinclude></onlyinclude>d<onlyinclude>e</onlyinclude>",
            "be",
        ),
        ("a<!-- <noinclude> -->b<noinclude />c", "abc"),
        ("<nowiki><noinclude></nowiki>a", "<nowiki><noinclude></nowiki>a"),
    ],
)
def test_transcluded(text, received):
    assert transcluded(text) == received
