"""Real dumps and datasets, which live beside the checkout because they are not ours to ship."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("WIKISR_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def shared(name):
    """Return the path of a real data file, or skip the test that needs it."""
    path = DATA / name
    if not path.exists():
        pytest.skip(f"needs {name} in the folder that WIKISR_TEST_DATA names")
    return path
