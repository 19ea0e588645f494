"""The shape of the repository: what may include what, who prints, and where links lead."""

import re
import struct
import subprocess

import pytest

from harness import MOTES, ROOT

pytestmark = pytest.mark.unsanitized

FOLDERS = ["base", "gpu", "glsl", "behaviour", "formats", "state", "step", "render", "run", "ui", "control", "cli",
           "parts"]
HOST = ROOT / "host"


def sources():
    """Each file's path, its folder, and its code without comments."""
    paths = [path for path in HOST.rglob("*") if path.suffix in (".c", ".cpp", ".h")]
    assert len(paths) > 100
    for path in paths:
        folder = path.relative_to(HOST).parts[0]
        if folder != "include":
            yield path, "cli" if folder == "main.c" else folder, re.sub(r"(^|\s)//.*", "", path.read_text())


def includes(code):
    return re.findall(r'#include "([^"]*)"', code)


def test_a_folder_includes_only_from_those_below_it():
    """So the core includes no part."""
    for path, folder, code in sources():
        allowed = {"lib", *FOLDERS[:FOLDERS.index(folder) + 1]}
        assert {name.split("/")[0] for name in includes(code) if "/" in name} <= allowed, path


def test_the_core_names_no_part():
    """It reaches them only through the lists of base/parts.h."""
    names = "|".join(path.parent.name for path in HOST.glob("parts/*/meson.build"))
    assert "grids" in names
    exported = set()
    for header in HOST.glob("parts/*/*.h"):
        exported |= set(re.findall(r"^\w[\w *]*?\b(\w+_\w+)\(", header.read_text(), re.M))
    assert "mesh_read" in exported
    for path, folder, code in sources():
        if folder != "parts":
            assert not re.search(rf"MOTES_WITH_|\b({names})_(feature|drawer|surfaces|setup|service)\b", code), path
            own = set(re.findall(r"^static [\w *]*?\b(\w+)\(", code, re.M))
            assert not exported & set(re.findall(r"\b(\w+)\(", code)) - own, path
    for path in (ROOT / "shaders").rglob("*.*"):
        assert not re.search(rf'#include "(\.\./)*({names})/', path.read_text()), path


def test_plugins_and_lib_include_nothing_of_the_host_but_its_public_headers():
    paths = [path for folder in ("plugins", "lib") for path in (ROOT / folder).rglob("*.[ch]")]
    assert len(paths) > 80
    for path in paths:
        for name in includes(path.read_text()):
            places = [path.parent / name, path.parent.parent / name, ROOT / name]
            found = next(place.resolve() for place in places if place.exists())
            assert found.relative_to(ROOT).parts[0] in ("lib", path.relative_to(ROOT).parts[0]), (path, name)


def test_the_program_links_no_library_of_a_plugin():
    linked = subprocess.check_output(["readelf", "-d", MOTES], text=True)
    assert "libSDL2" in linked and not re.search("vips|EXR|libzip|assimp|rtmidi|jack|liblo|kissfft", linked)


def test_every_name_that_the_host_gives_to_a_program_is_in_some_glsl():
    """A run finds those for kernels as it goes, but cannot tell for a behaviour's own programs."""
    given = r'\bprogram_(?:uint|ints|floats?|double|matrix|buffer\w*|textures?)\([^;"]*?"(\w+)"'
    codes = [code for _, _, code in sources()]
    names = {name for code in codes for name in re.findall(given, code)}
    assert len(names) > 150
    glsl = [path.read_text() for folder in (ROOT / "shaders",
                                            *HOST.glob("parts/*/shaders")) for path in folder.rglob("*.*")]
    written_by_c = [text for code in codes for text in re.findall(r'"[^"\n]*\b(?:uniform|buffer)\b[^"\n]*"', code)]
    assert not names - set(re.findall(r"\w+", " ".join(glsl + written_by_c)))


def test_only_the_top_folder_prints_or_exits():
    for path, folder, code in sources():
        code = re.sub(r"\b(fflush|__fsetlocking)\(\w+", "", code)  # For what plugins print.
        is_top = folder == "cli" or path.parent.name in ("new", "check")
        assert is_top or not re.search(r"\b(stdout|stderr)\b|\b(printf|puts|perror|exit)\(", code), path


def test_the_host_names_no_behaviour():
    names = "|".join(path.parent.name for path in ROOT.glob("plugins/*/*.comp") if path.stem != "settle")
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
                headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", target.read_text()), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], page


def test_all_that_the_picker_offers_has_a_thumbnail():
    offered = [*ROOT.glob("plugins/*/*.comp"), *ROOT.glob("examples/*.comp"), *ROOT.glob("config/*.ini")]
    thumbnails = list(ROOT.glob("config/pictures/*.png"))
    assert {path.stem for path in thumbnails} == {path.stem for path in offered} - {"default"}
    for path in thumbnails:
        assert struct.unpack(">2I", path.read_bytes()[16:24]) == (256, 144), path
