"""Every revision comes back with its exact text, from Python and from SQL."""

import hashlib
import random

from tests.conftest import REAL_DUMPS
from tests.reference import RawHistory
from tests.shared_data import shared
from tests.wikis import page
from wikisr.store.texts import CHUNK_BYTES


def test_every_revision_of_a_real_wiki(real_wiki):
    wiki, history = real_wiki("chwiki"), RawHistory(shared(REAL_DUMPS["chwiki"]))
    expected = {r.id: r for revisions in history.revisions.values() for r in revisions}
    assert len(expected) == 13_598

    in_sql = wiki.sql(
        "select revision_id, coalesce(md5(revision_text(revision_id)), '') from revision"
    )
    assert dict(in_sql.itertuples(index=False, name=None)) == {
        id: "" if raw.text is None else hashlib.md5(raw.text.encode()).hexdigest()
        for id, raw in expected.items()
    }
    for id, raw in expected.items():
        revision = wiki.revision(id)
        assert (revision.text, revision.timestamp) == (raw.text, raw.time)
        assert (revision.comment or "") == raw.comment


def test_texts_at_the_edges_of_storage(make_wiki):
    letters = random.Random(0)
    texts = [
        "x" * (CHUNK_BYTES - 1),  # with its newline, exactly one chunk
        "",
        "\n",
        "\n\n a \r\n\ttab \n\n\n",
        "".join(letters.choices("é語𝄞\\%'", k=CHUNK_BYTES)),  # characters cut by chunks' borders
        "\n".join(str(letters.randrange(50)) for _ in range(5000)),  # more ranges than a row holds
    ]
    wiki = make_wiki(*(page(f"Page {number}", text) for number, text in enumerate(texts)))
    assert [wiki.revision(1000 * n + 1).text for n in range(1, len(texts) + 1)] == texts
    assert dict(wiki.at().reader.pages.texts(range(10))) == dict(enumerate(texts, 1))
