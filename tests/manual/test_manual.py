"""The manual's examples run, and its references are current."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from enderproof.analysis.dialects.dialect import load_dialect
from enderproof.analysis.store.reference import page
from enderproof.cli.app import command_names

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "fixtures/README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(path):
    return path.read_text(encoding="utf-8")


def blocks(path, language):
    return re.findall(rf"(?<!<!-- not run -->\n)^```{language}\n(.*?)^```", text(path), re.S | re.M)


@pytest.mark.parametrize(
    "path", [path for path in PAGES if blocks(path, "python")], ids=lambda path: path.name
)
def test_python_examples_run(path, tmp_path):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    (tmp_path / "example.py").write_text("\n".join(blocks(path, "python")), encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_example_dialect_loads(tmp_path):
    (tmp_path / "bot.toml").write_text(blocks(ROOT / "docs/dialects.md", "toml")[0])
    assert [rule.table for rule in load_dialect(tmp_path / "bot.toml").rules] == ["steps", "deaths"]


def test_the_readme_shows_real_output(cli):
    command, *shown = blocks(ROOT / "README.md", "console")[0].splitlines()
    printed = cli(*command.removeprefix("$ python3 dev.py ").split(), cwd=ROOT).stdout.splitlines()
    squeezed = [" ".join(line.split()) for line in printed]
    assert [line for line in shown if " ".join(line.split()) not in (*squeezed, "…")] == []


def test_the_table_reference_is_current():
    assert text(ROOT / "docs/tables.md") == page()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text(path))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [path.name for path in PAGES[2:] if f"docs/{path.name}" not in text(PAGES[0])] == []


@pytest.mark.parametrize("name", command_names())
def test_every_command_has_an_example_a_page_and_a_python_twin(name, cli):
    assert re.search(rf"Examples?:\n\s+(enderproof )?{name}\b", cli(name, "--help").stdout)
    assert any(re.search(rf"(enderproof |`|\$ ){name}\b", text(path)) for path in PAGES[2:])
    packages = (
        import_module(f"enderproof.{package}") for package in ("analysis", "capture", "verify", "agent")
    )
    assert any(name in package.__all__ and callable(getattr(package, name)) for package in packages)


def imported_by(*args):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{code}; from enderproof.cli.app import main; main()", *args]
    return set(subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr.split())


def test_help_imports_no_heavy_library():
    modules = imported_by("--help")
    assert "enderproof.cli.commands.overlay" in modules
    assert not modules & {"duckdb", "numpy", "polars", "pandera", "matplotlib", "av", "cv2", "jinja2", "PIL"}


@pytest.mark.parametrize("command", ["verify", "summary"])
def test_a_command_imports_only_what_it_uses(command):
    modules = imported_by(command, "fixtures/runs/nether-final-08")
    assert "duckdb" in modules
    assert not modules & {"polars", "pandera", "matplotlib", "jinja2", "javascript", "distributed"}
