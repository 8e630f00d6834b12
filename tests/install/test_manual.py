"""The manual says what the code does, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from filmgrammar.cli.main import app
from filmgrammar.exports.write import WRITERS
from filmgrammar.params.section import Section
from filmgrammar.shots.table import COLUMNS
from filmgrammar.study.params import Params

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "pretrain/README.md"])
COMMANDS = typer.main.get_command(app).commands


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    found = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [link for link in found if link and "://" not in link]


def anchors(page):
    found = tokens(page)
    headings = (found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def flat(section, prefix=""):
    for name, value in section:
        if isinstance(value, Section):
            yield from flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", section.model_dump(mode="json")[name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link for link in links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_the_page_of_commands_is_their_help():
    made = subprocess.check_output([sys.executable, ROOT / "docs/commands.py"], text=True)
    assert made == (ROOT / "docs/commands.md").read_text(), "Run `make docs`."


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_an_example_and_explains_each_option(name):
    assert re.search(rf"Examples?:\s+filmgrammar {name}\b", COMMANDS[name].help)
    page = (ROOT / "docs/commands.md").read_text().split(f"\n## {name}\n")[1].split("\n## ")[0]
    for param in COMMANDS[name].params:
        assert param.help and param.help in page
        assert all(word in page for word in param.opts if word.startswith("-"))


def test_every_option_and_param_that_a_page_shows_exists():
    params = dict(flat(Params()))
    for page in PAGES:
        text = page.read_text()
        for name, rest in re.findall(r"(?m)(?:^|`)filmgrammar ([a-z]+)([^`#|\n]*)", text):
            if name in COMMANDS:
                known = {w for p in COMMANDS[name].params for w in (*p.opts, *p.secondary_opts)}
                assert set(re.findall(r"(?<= )--?[a-z][\w-]*", rest)) <= known | {"--help"}, page
        assert set(re.findall(r"-S\s+([\w.]+)=", text)) <= set(params), page


def test_the_reference_gives_every_param_with_its_default():
    rows = re.findall(r"(?m)^\| `([\w.]+)` \| `(.+?)` \|", (ROOT / "docs/params.md").read_text())
    stated = {name: YAML(typ="safe").load(default) for name, default in rows}
    assert stated == dict(flat(Params()))
    assert stated == dict(flat(Params.load(ROOT / "params.yaml")))


def test_the_reference_gives_every_column_and_format():
    for page, names in {"table.md": COLUMNS, "formats.md": WRITERS}.items():
        first_cells = "".join(re.findall(r"(?m)^\|[^|]*", (ROOT / "docs" / page).read_text()))
        assert [name for name in names if f"`{name}`" not in first_cells] == []
