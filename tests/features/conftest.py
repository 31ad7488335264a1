import pytest

from tests.shared_data import shared
from tests.wikis import page
from wikisr.evaluation import svr


def filed(*categories):
    return "".join(f"[[Category:{title}]]" for title in categories)


@pytest.fixture(scope="session")
def pets(make_wiki):
    """The paper's Figure 1 from 2005, with its films about cats from 2007."""
    return make_wiki(
        page("Cat", filed("Hidden", "Domesticated animals", "Pet mammals", "Felines")),
        page("Dog", filed("Pet mammals", "Articles lacking sources", "Domesticated animals")),
        page("Ferret", filed("Pet mammals")),
        page("Lion", filed("Felines", "Big cats")),
        page("Cavy", filed("Guinea pigs")),
        page("Art (visual)", filed("Cats in art")),
        page(
            "Film",
            filed("Films about cats"),
            ("2007-01-01", filed("Films about cats", "Cats in art")),
        ),
        page("Kitty", "#REDIRECT [[Cat]] " + filed("Felines")),
        page("User:Someone", filed("Felines")),
        page("Category:Big cats", filed("Felines")),
        page("Category:Hidden", "__HIDDENCAT__"),
    )


@pytest.fixture
def wordnet_data():
    pytest.importorskip("nltk")
    shared("nltk_data")


@pytest.fixture
def one_setting(monkeypatch):
    """Leave the regression nothing to choose between, which makes it quick."""
    monkeypatch.setattr(svr, "_COSTS", (8.0,))
    monkeypatch.setattr(svr, "_WIDTHS", (1.0,))
