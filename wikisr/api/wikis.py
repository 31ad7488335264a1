"""The wikis in a database."""

from typing import TYPE_CHECKING

from wikisr.store.catalogue import list_wikis
from wikisr.store.database import Database

if TYPE_CHECKING:
    import pandas as pd


def wikis(url: str | None = None) -> "pd.DataFrame":
    """Return the database's wikis, with their size in bytes and the last time that they hold."""
    import pandas as pd

    columns = ["name", "size", "language", "last_time", "is_sample", "problem"]
    rows = [vars(listing) for listing in list_wikis(Database.at(url))]
    return pd.DataFrame(rows, columns=columns).set_index("name")
