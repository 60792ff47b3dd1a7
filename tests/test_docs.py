"""The examples in the docs run, and the links, options and files that the docs name exist."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from factories import EXAMPLES, ROOT, earmark_command

from earmark.cli import COMMANDS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
GUIDES = [page for page in PAGES if page.parent.name != "results"]
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")
OTHER_PROGRAMS = re.compile(r"(?:dask|python -m|pytest) [^`\n]*")


def examples(language):
    found = {page: re.findall(f"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M) for page in PAGES}
    return [pytest.param("\n".join(blocks), id=page.name) for page, blocks in found.items() if blocks]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code, checkout):
    exec(code, {})


@pytest.mark.parametrize("script", examples("sh"))
def test_shell_examples_print_what_their_comments_show(script, checkout):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-eo", "pipefail", "-c", script]
    printed = subprocess.check_output(command, env=os.environ | {"PATH": path}, encoding="utf-8")
    for shown in re.findall(r"^# (.*)", script, re.M):
        assert shown in printed.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_option_that_a_guide_names_exists():
    helps = [earmark_command(name, "--help", env=os.environ | {"COLUMNS": "250"}).stdout for name in COMMANDS]
    known = {"--help", *OPTION.findall("".join(helps))}
    for page in GUIDES:
        text = OTHER_PROGRAMS.sub("", page.read_text("utf-8"))
        assert set(OPTION.findall(text)) <= known, page.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_and_trainer_that_a_page_names_exists(page):
    text = page.read_text("utf-8")
    sources = [path for folder in ("src", "tests", "benchmarks") for path in (ROOT / folder).rglob("*.py")]
    for name in re.findall(r"[\w/]+\.py\b", text):
        assert any(path.match(name) for path in sources), name
    for module in re.findall(r"python -m ([\w.]+)", text):
        assert find_spec(module), module
