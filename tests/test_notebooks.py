"""The example notebooks run, in a real kernel."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "examples").glob("*.ipynb"))

SLOW_TIMELINE = """
import time
import wikisr

class Slow(wikisr.measures.Measure):
    def score(self, reader, pairs):
        time.sleep(0.2)
        return [0.0]

wikisr.demo().timeline("a", "b", every="yearly", measure=Slow).size
"""


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.fixture
def outputs_of(demo, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")  # the kernel then draws inline, as it does for users
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))

    def run(notebook):
        NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
        return [cell.outputs for cell in code_cells(notebook)]

    return run


def test_examples_are_saved_without_outputs():
    assert NOTEBOOKS
    for path in NOTEBOOKS:
        assert not any(cell.outputs for cell in code_cells(nbformat.read(path, 4)))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_an_example_runs(path, outputs_of):
    notebook = nbformat.read(path, 4)
    for cell, outputs in zip(code_cells(notebook), outputs_of(notebook), strict=True):
        # A repr that fails shows as an error, but does not stop the notebook.
        assert not [
            o for o in outputs if o.output_type == "error" or "Warning" in o.get("text", "")
        ]
        pictures = [output for output in outputs if "image/png" in output.get("data", {})]
        assert len(pictures) == cell.source.count(".plot(")


def test_progress_shows_in_a_notebook(outputs_of):
    [outputs] = outputs_of(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_TIMELINE)])
    )
    assert "Scoring" in "".join(output.get("text", "") for output in outputs)
    assert outputs[-1].data["text/plain"] == "6"
