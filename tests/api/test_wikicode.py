import mwparserfromhell
import pytest

from wikisr.errors import UsageError
from wikisr.reader import wikicode

ARTICLE = """Lead {{cite|a=[[b|c]]|d={{{1|}}}}}<ref name=x /><br> <!-- {{ --> [http://a.example b]
== Part ==
{| class="x"
|-
| <center>1 || <b>2</b> || <math>\\left[ 0, 1 \\right)</math> {{end|}}
|}
"""


@pytest.mark.parametrize(
    "markup", ["{{a|", "{{{", "[[a|", "<b>", "<a ", "<ref><!--", "{|\n", "{{a|[[b|<i>"]
)
def test_a_flood_of_unclosed_markup_stays_text(markup):
    text = markup * 40_000 + "\n== Heading ==\n{{cite|x}}"
    tree = wikicode.parse(text, "Vandalised")
    assert str(tree) == text
    assert [section.title for section in wikicode.sections_of(tree)] == ["", "Heading"]
    assert tree.filter_templates() == ["{{cite|x}}"]


def test_a_long_article_parses_as_it_would_unguarded(monkeypatch):
    monkeypatch.setattr(wikicode, "_WORK_WITHOUT_HIDING", 0)
    monkeypatch.setattr(wikicode, "_WORK_WITHOUT_TRIAL", 0)
    text = ARTICLE * 20
    assert wikicode._hide_unclosed(text) != text
    expected = mwparserfromhell.parse(text, skip_style_tags=True)
    assert wikicode.parse(text, "Long").get_tree() == expected.get_tree()


def test_markup_that_would_take_hours_is_refused(monkeypatch):
    monkeypatch.setattr(wikicode, "MAX_SECONDS", 0.5)
    with pytest.raises(UsageError, match="'Tangled' is too tangled"):
        wikicode.parse("[http://a " * 200_000, "Tangled")


def test_too_large_a_tree_is_refused(monkeypatch):
    monkeypatch.setattr(wikicode, "MAX_TOKENS", 10_000)
    with pytest.raises(UsageError, match="too tangled"):
        wikicode.parse("*" * 100_000, "Bullets")


def test_deep_nesting_is_refused_before_it_overflows_the_stack():
    deepest = "{{{" * wikicode.MAX_DEPTH + "a" + "}}}" * wikicode.MAX_DEPTH
    assert str(wikicode.parse(deepest, "Deep")) == deepest
    with pytest.raises(UsageError, match="too tangled"):
        wikicode.parse("{" * 3000 + "a" + "}" * 3000, "Deeper")
