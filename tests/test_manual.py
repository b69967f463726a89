"""The notebooks, and the examples in the README and the docs, run as written."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


@pytest.mark.parametrize(
    "path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem
)
def test_a_notebook_runs_and_draws(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": path.parent}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_a_page_has_working_links(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_a_page_has_working_examples(page, run, request):
    """Python blocks share a namespace. In `sh` blocks, each evofuzzy line must succeed."""
    blocks, namespace = re.findall(r"```(python|sh)\n(.*?)```", page.read_text(), re.DOTALL), {}
    for language, block in blocks:
        if "keel:" in block:
            request.getfixturevalue("keel_folder")
        if language == "python":
            exec(block, namespace)
        for line in re.findall(r"^evofuzzy (.*)", block, re.MULTILINE):
            done = run(*shlex.split(line, comments=True))
            assert done.status == 0, done.err
