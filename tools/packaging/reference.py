"""Rewrites the manual's tables from the program's own: reference.py MOTES [--check]

A table stands between the lines `<!-- tools/reference: NAME -->` and `<!-- end -->`. With --check,
nothing is written, and the exit status is 1 if a page is out of date. MOTES must be a build with every part.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"(<!-- tools/reference: (\w+) -->\n).*?(<!-- end -->)", re.S)
PLAIN_SHADER = "struct Particle { vec3 position; };\nvoid update(inout Particle p) {}\n"
AS_PEOPLE_WRITE = {1 / 60: "1/60", 512 << 20: "512MiB", 1_000_000: "1M"}


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in (heads, *rows)]
    return lines[0] + "|---" * len(heads) + "|\n" + "".join(lines[1:])


def entries(help_text: str, heading: str) -> list[tuple[str, str]]:
    """The terms and meanings under a heading. Meanings start in one column, unless a long term pushes one on."""
    lines = help_text.split(f"\n{heading}:\n")[1].split("\n\n")[0].splitlines()
    column = lines[0].rindex("  ") + 1
    ends = [line.index(" ", column) for line in lines]
    return [(line[:end].strip(), line[end:].strip()) for line, end in zip(lines, ends)]


def written(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(written, value))
    if isinstance(value, (int, float)):
        return AS_PEOPLE_WRITE.get(value, json.dumps(value))
    return str(value)


def settings(motes: str, help_text: str) -> str:
    """Asks a run for each default, and learns the choices from the error for a wrong one."""
    listed = entries(help_text, "Settings")
    script = "".join(f"get {name}\nset {name} ?\n" for name, _ in listed)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "plain.comp").write_text(PLAIN_SHADER)
        output = subprocess.run([motes, "plain.comp", "--headless", "--commands", "-"], input=script, text=True,
                                cwd=folder, env={**os.environ, "XDG_CONFIG_HOME": folder, "XDG_STATE_HOME": folder},
                                capture_output=True, check=True).stdout
    replies = [json.loads(line) for line in output.splitlines()]
    rows = []
    for (name, meaning), got, refusal in zip(listed, replies[0::2], replies[1::2]):
        default = "By GPU" if name == "simulation.count" else f"`{written(got['value'])}`"
        choices = re.search(r"\w+( or \w+)+", refusal.get("error", ""))
        if choices and got["value"] in choices[0].split(" or "):
            meaning += " (" + ", ".join(f"`{choice}`" for choice in choices[0].split(" or ")) + ")"
        rows.append((f"`{name}`", default, meaning))
    return table(("Setting", "Default", "Meaning"), rows)


def keys() -> str:
    """A row of the table in keys.c whose help is empty is a heading."""
    source = (ROOT / "host/ui/keys.c").read_text().split("} keys[] = {")[1].split("\n};")[0]
    rows = re.findall(r'^    \{"([^"]+)",\s+(?:\.help = )?"([^"]*)"', source, re.M)
    if len(rows) != source.count("\n    {"):
        sys.exit("reference: a row of the table in host/ui/keys.c does not start with its label and its help")
    return table(("Key", "Does"), [(label, does) if does else (f"**{label}**", "") for label, does in rows])


def main(motes: str, *flags: str) -> int:
    motes = os.path.abspath(motes)
    help_text = subprocess.check_output([motes, "--help"], text=True)
    blocks = {"settings": settings(motes, help_text), "keys": keys()}
    for name in ("Option", "Command"):
        rows = [(f"`{term}`", meaning) for term, meaning in entries(help_text, f"{name}s")]
        blocks[f"{name.lower()}s"] = table((name, "Does"), rows)

    status = 0
    missing = set(blocks)
    for page in sorted(ROOT.glob("docs/*.md")):
        old = page.read_text()
        missing -= {found[2] for found in BLOCK.finditer(old)}
        new = BLOCK.sub(lambda found: found[1] + blocks[found[2]] + found[3], old)
        if new != old and "--check" in flags:
            print(f"reference: docs/{page.name} is out of date; run tools/reference", file=sys.stderr)
            status = 1
        elif new != old:
            page.write_text(new)
    if missing:
        sys.exit(f"reference: no page has a block for {', '.join(sorted(missing))}")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
