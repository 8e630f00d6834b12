"""Print commands.md, from the command line's own help. `make docs` saves it."""

import re

import typer

from filmgrammar.cli.main import app

HEAD = """\
# Commands

This page is made from `filmgrammar COMMAND --help`, by `make docs`.

Data goes to standard output, and progress and messages to standard error. The exit status is 0 on
success (warnings included), 1 for bad input, 2 for a bad command line and 130 after Ctrl-C.

| option of `filmgrammar` itself | effect |
|---|---|
| `--version` | print the version |
| `--install-completion` | set up tab completion for your shell |
| `--show-completion` | print the completion script instead |
"""

PAGES = {
    "analyze": "table.md",
    "export": "formats.md",
    "find": "find.md",
    "import": "import.md",
    "init": "researcher.md",
    "memo": "archive.md",
    "review": "review.md",
    "score": "table.md#scoring-a-table",
    "shots": "shots.md",
    "tables": "experiments.md",
}


def section(name: str, command: typer.core.TyperCommand) -> str:
    about, _, examples = (command.help or "").partition("\n\n\b\n")
    lines = [line.strip() for line in re.sub(r"Examples?:", "", examples).strip().splitlines()]
    rows = []
    for param in command.params:
        is_option = param.param_type_name == "option"
        words = [*param.opts, *param.secondary_opts] if is_option else []
        value = param.metavar or ("" if getattr(param, "is_flag", False) else param.name.upper())
        written = f"{', '.join(words)} {value}".strip() + "..." * (param.nargs != 1)
        default = "" if isinstance(param.default, bool | None) else f" Default: {param.default}."
        cells = (f"`{written}`", f"{param.help}{default}")
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(
        [
            f"## {name}\n",
            about + (f" [More]({PAGES[name]})\n" if name in PAGES else "\n"),
            "```sh",
            *lines,
            "```\n",
            "| argument or option | meaning |\n|---|---|",
            *rows,
        ]
    )


if __name__ == "__main__":
    commands = typer.main.get_command(app).commands
    print(
        HEAD,
        *(section(name, command) + "\n" for name, command in commands.items()),
        sep="\n",
        end="",
    )
