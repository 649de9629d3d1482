from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[2] / "notebooks"


def kinds_of_output(book):
    shown = (cell.outputs for cell in book.cells if cell.cell_type == "code")
    return [sorted(kind for output in outputs for kind in output.get("data", ())) for outputs in shown]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_committed_with_its_outputs(path):
    book = nbformat.read(path, as_version=4)
    committed = kinds_of_output(book)
    NotebookClient(book, timeout=600, resources={"metadata": {"path": FOLDER}}).execute()
    assert kinds_of_output(book) == committed
    assert any("text/html" in kinds for kinds in committed)
