"""The shape of the repository: what may include what, who prints, and where links lead."""

import re

import pytest

from harness import ROOT

pytestmark = pytest.mark.unsanitized

LAYERS = ["base", "gpu", "glsl", "behaviour", "state", "step", "render", "run", "ui", "control", "cli", "parts"]
HOST = ROOT / "host"


def sources():
    """Each file's path, its layer, and its code without comments."""
    paths = [path for path in HOST.rglob("*") if path.suffix in (".c", ".cpp", ".h")]
    assert len(paths) > 100
    for path in paths:
        folder = path.relative_to(HOST).parts[0]
        if folder != "include":
            yield path, "cli" if folder == "main.c" else folder, re.sub(r"(^|\s)//.*", "", path.read_text())


def test_a_folder_includes_only_from_those_below_it():
    for path, layer, code in sources():
        allowed = LAYERS[:LAYERS.index(layer) + 1]
        assert set(re.findall(r'#include "([^/"]*)/', code)) <= {*allowed, "parts"}, path


def test_only_the_top_folder_prints_or_exits():
    for path, layer, code in sources():
        code = re.sub(r"\b(fflush|__fsetlocking)\(\w+", "", code)  # For what plugins print.
        is_top = layer == "cli" or path.parent.name in ("new", "check", "reader")
        assert is_top or not re.search(r"\b(stdout|stderr)\b|\b(printf|puts|perror|exit)\(", code), path


def test_the_host_names_no_behaviour():
    names = "|".join(path.parent.name for path in ROOT.glob("plugins/*/meson.build"))
    assert "boids" in names
    for path, _, _ in sources():
        assert not re.search(rf"\b({names})\b", path.read_text()), path


def test_links_in_the_docs_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    assert pages
    for page in pages:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], page
