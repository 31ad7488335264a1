import pytest

from wikisr.features.names import NameParser


@pytest.mark.parametrize(
    ("language", "name", "pairs"),
    [
        ("en", "Guinea pig", "guinea-pig"),
        ("en", "Guinea pigs", "guinea-pig"),
        ("en", "Cats in art", "art-cat"),
        ("en", "Films about cats", "cat-film"),
        (
            "en",
            "American films about cats in art",
            "american-art american-cat art-cat art-film cat-film",
        ),
        ("en", "Cats", ""),
        ("en", "Cats and the dogs", "cat-dog"),
        ("en", "Films about films", ""),
        ("en", "Women's music", "music-woman"),
        ("en", "1990s in the US", "1990s-us"),
        ("en", "Out of print books", "book-print"),
        ("de", "Katzen in der Kunst", "katze-kunst"),
        ("de", "Deutsche Filme über Katzen", "deutsch-katze film-katze"),
        ("de", "Maler (Berlin)", "berlin-maler"),
        ("ksh", "Katze en Kölle", "en-katze en-kölle katze-kölle"),
    ],
)
def test_names_give_pairs(language, name, pairs):
    assert sorted("-".join(pair) for pair in NameParser(language).pairs(name)) == pairs.split()


def test_word_lists_add_a_language():
    parser = NameParser("ksh", prepositions="en us", dropped_words="de")
    assert parser.pairs("Jruße Katze en de Stadt") == {("jruße", "stadt"), ("katze", "stadt")}


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", "painting Paintings"),
        ("en", "american Americans"),
        ("en", "state States"),
        ("de", "film Filme FILME"),
        ("de", "Ort orte"),
    ],
)
def test_forms_of_a_word_meet_whatever_their_case(language, forms):
    parser = NameParser(language)
    (lemma,) = parser.words(forms)
    assert parser.words(lemma) == [lemma]
