"""Formats that a user has written against motes/format.h."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import DRIFT, build_plugin, read_csv, run, write

HEAD = "#include <motes/format.h>\n#include <stdlib.h>\n"
SHADER = """struct Particle { vec3 position; float mass; int kind; };
void spawn(inout Particle p) { p.position.z = 9.0; p.mass = 7.0; }
void update(inout Particle p) {}"""
# Rows of doubles: the id, the kind, two of the position, and one that no behaviour has.
ROWS = HEAD + """
static int open_points(motes_file *file, motes_rows_in *in) {
    if (file->length % 48) return file->fail(file, 3, "it is cut short");
    in->count = file->length / 48;
    file->note(file, "a note");
    return in->add_field(in, "id", MOTES_TYPE_DOUBLE, 1, 0) && in->add_field(in, "kind", MOTES_TYPE_DOUBLE, 1, 0) &&
           in->add_field(in, "position", MOTES_TYPE_DOUBLE, 3, 4) && in->add_field(in, "odd", MOTES_TYPE_DOUBLE, 1, 0);
}
static int read_rows(motes_file *file, uint32_t first, uint32_t count, void *rows) {
    if (fread(rows, 48, count, file->stream) != count) return 0;
    double last = ((double *)rows)[6 * count - 1];
    if (last == -1) *(volatile int *)0 = 0;
    if (last == -2) exit(0);
    while (last == -3) {}
    if (last == -5) fclose(file->stream);
    if (last == -6) memset(rows, 0, 48 * count + 48);
    return last != -4;
}
static int write_points(motes_file *file, motes_rows_out *out) {
    fputs("half", file->stream);
    abort();
}
MOTES_FORMAT(.extensions = ".rows", .description = "Test rows", .open_points = open_points, .read_rows = read_rows,
             .write_points = write_points);"""


def install(name, source):
    Path("xdg-data/motes/plugins/formats").mkdir(parents=True, exist_ok=True)
    return build_plugin("xdg-data/motes/plugins/formats/" + name, source)


def rows(path, *values):
    np.array(values, dtype=np.float64).tofile(path)
    return path


def test_fields_are_matched_converted_and_checked(live):
    install("rows", ROWS)
    motes = live(write("a.comp", SHADER), "--load", rows("a.ROWS", [0, 5, 1, 2, 0, 0], [1, -6, 3, 4, 0, 0]))
    loaded = motes.particles()
    assert loaded["position"].tolist() == [[1, 2, 9], [3, 4, 9]] and list(loaded["kind"]) == [5, -6]
    assert list(loaded["mass"]) == [7, 7]
    assert "does not use: odd\n" in motes.stderr() and "a.ROWS: a note" in motes.stderr()

    motes(f"load {rows('one.rows', [1, 8, 0, 0, 0, 0])} keep")
    assert list(motes.particles()["kind"]) == [5, 8]
    motes("load a.ROWS columns=-,mass,z,x")
    loaded = motes.particles()
    assert loaded["position"].tolist() == [[2, 0, 1], [4, 0, 3]] and list(loaded["mass"]) == [5, -6]

    assert "'kind' of row 0 is 0.5" in motes.refuses("load " + rows("half.rows", [0, 0.5, 0, 0, 0, 0]))
    assert "is 1e+300" in motes.refuses("load " + rows("huge.rows", [0, 0, 1e300, 0, 0, 0]))
    assert "cut.rows:3: error: it is cut short" in motes.refuses("load " + rows("cut.rows", [0]))


@pytest.mark.unsanitized  # The sanitizers catch the crash first.
@pytest.mark.parametrize("count", [1, 300_000])  # The later batches of a large file are read on another thread.
def test_a_format_that_goes_wrong_loses_nothing(live, count):
    install("rows", ROWS)
    motes = live(write("a.comp", SHADER), "-n", 3, env={**os.environ, "MOTES_HOOK_SECONDS": "1"})
    before = motes.state()
    for code, words in ((-1, "crashed"), (-2, "called exit"), (-3, "had not returned"), (-4, "did not say why"),
                        (-5, "closed the stream"), (-6, "crashed")):
        table = np.zeros((count, 6))
        table[-1, -1] = code
        assert re.search("the read_rows hook of .*rows.so .*" + words, motes.refuses("load " + rows("a.rows", table)))
    assert "write_points" in motes.refuses("save " + write("old.rows", "old"))
    assert Path("old.rows").read_text() == "old" and not list(Path().glob(".motes-*"))
    assert motes.state() == before


@pytest.mark.unsanitized
@pytest.mark.parametrize("hook", ["write_points", "write_picture"])
@pytest.mark.parametrize("body, words", [("", "before it had taken every row"), ("for (;;) {}", "had not returned"),
                                         ("fclose(file->stream);", "closed the stream")])
def test_a_writer_that_goes_wrong_keeps_the_old_file(live, hook, body, words):
    install("bad", HEAD + f"""static int write(motes_file *file, void *out) {{ {body} return 1; }}
        MOTES_FORMAT(.extensions = ".bad", .{hook} = (void *)write);""")
    motes = live(DRIFT, "-n", 3, "--size", "8x8", env={**os.environ, "MOTES_HOOK_SECONDS": "0.5"})
    assert words in motes.refuses("save " + write("old.bad", "old"))
    assert Path("old.bad").read_text() == "old" and not list(Path().glob(".motes-*"))


def test_lone_numbers_name_components_and_a_false_count_is_refused(live):
    source = HEAD + """
        static int open_points(motes_file *file, motes_rows_in *in) {
            in->count = file->length == 16 ? 1 : ~0u;
            for (int i = 0; i < 4; i++) in->add_field(in, (char *[]){"z", "X", "y", "Mass"}[i], MOTES_TYPE_FLOAT, 1, 0);
            for (int i = 0; i < 60 && in->count > 1; i++) in->add_field(in, (char[]){'a' + i / 9, '0' + i % 9, 0}, 0,
                                                                        4, 0);
            return 1;
        }
        static int read_rows(motes_file *file, uint32_t first, uint32_t count, void *rows) {
            return fread(rows, 16, count, file->stream);
        }
        MOTES_FORMAT(.extensions = ".lone", .open_points = open_points, .read_rows = read_rows);"""
    install("lone", source)
    fields = "".join(f"vec4 {'abcdefg'[i // 9]}{i % 9};" for i in range(60))
    shader = write("a.comp", SHADER.replace("int kind;", fields))
    motes = live(shader, "--load", write("a.lone", np.float32([1, 2, 3, 4]).tobytes()))
    assert (motes.particles()["position"].tolist(), motes.particles()["mass"]) == ([[2, 3, 1]], [4])
    assert "its 4294967295 rows take" in motes.refuses("load " + write("huge.lone", "x"))
    install("other", source.replace(".lone", "other"))
    assert "not named after any of its .extensions" in motes.refuses("load " + write("a.other", "x"))


def test_pictures_and_videos_go_out_and_in(live):
    install("raw", HEAD + """
        static int write_picture(motes_file *file, motes_picture_out *out) {
            for (const void *row; (row = out->next_row(out));) fwrite(row, 4, out->width, file->stream);
            return 1;
        }
        static int open_picture(motes_file *file, motes_picture_in *in) {
            if (!in->allocate(in, file->length / 4, 1, MOTES_PIXELS_DATA8)) return 0;
            return fread(in->pixels, 4, in->width, file->stream) == in->width;
        }
        static int begin_video(motes_file *file, const motes_video_out *video) {
            return fprintf(file->stream, "%ux%u %g ", video->width, video->height, video->fps);
        }
        static int add_frame(motes_file *file, const void *pixels) { return fputc('f', file->stream); }
        static int end_video(motes_file *file) { return fputc('.', file->stream); }
        static const motes_format_info film = {.extensions = ".film", .begin_video = begin_video,
                                               .add_frame = add_frame, .end_video = end_video};
        MOTES_FORMAT(.extensions = ".raw", .more = &film,
                     .open_picture = open_picture, .write_picture = write_picture);""")
    os.symlink("raw.so", "xdg-data/motes/plugins/formats/film.so")
    run(DRIFT, "-n", 50, "--size", "16x8", "--steps", 3, "--save", "a.raw", "--save", "a.png", "--record", "a.film")
    assert np.array_equal(np.fromfile("a.raw", np.uint8).reshape(8, 16, 4)[..., :3], Image.open("a.png"))
    assert Path("a.film").read_text() == "16x8 60 fff."

    write("dot.raw", bytes([0, 51, 255, 255]))
    motes = live(write("a.comp", """struct Particle { vec3 position; }; uniform sampler2D map; // [data dot.raw]
        void spawn(inout Particle p) { p.position = textureLod(map, vec2(0.5), 0.0).rgb; }
        void update(inout Particle p) {}"""), "-n", 1)
    assert motes("inspect 0")["fields"]["position"] == pytest.approx([0, 0.2, 1])
    assert "scale it down" in motes.refuses("set map " + write("wide.raw", bytes(4 << 20)))


def test_a_mesh_loads_as_points_unless_it_is_unsound():
    install("tri", HEAD + """
        static int read_mesh(motes_file *file, motes_mesh *mesh) {
            if (!mesh->allocate(mesh, 3, 1)) return 0;
            mesh->vertices[1].position[0] = mesh->vertices[2].position[1] = 1;
            mesh->triangles[0][1] = 1;
            mesh->triangles[0][2] = fgetc(file->stream) - '0';
            return 1;
        }
        MOTES_FORMAT(.extensions = ".tri", .read_mesh = read_mesh);""")
    run(DRIFT, "-n", 500, "--load", write("a.tri", "2"), "--save", "a.csv")
    assert read_csv("a.csv")["position"].mean(axis=0) == pytest.approx([1 / 3, 1 / 3, 0], abs=0.01)
    assert "does not exist" in run(DRIFT, "--load", write("b.tri", "3"), status=1).stderr


def test_what_is_installed_is_shown_and_a_broken_plugin_is_named(live):
    library = install("rows", ROWS)
    assert re.search(r"^  \.rows +Test rows: load points, save points$", run("list", headless=False).stdout, re.M)
    assert ".rows" in run("--help").stdout and ".rows" in run(DRIFT, "--save", "a.odd", status=2).stderr
    motes = live(write("a.comp", SHADER), "-n", 1)
    write(library, "no library")
    assert "rows.so: error: it is not a plugin" in motes.refuses("load " + rows("a.rows", [0] * 6))
    install("rows", ROWS.replace("a note", "a new note"))
    motes("load a.rows")
    assert "a new note" in motes.stderr()


def test_only_the_formats_that_a_run_uses_are_loaded(live):
    motes = live(DRIFT, "-n", 1)

    def loaded():
        return set(re.findall(r"/(?:formats|inputs)/(\w+)\.so", Path(f"/proc/{motes.process.pid}/maps").read_text()))

    for name in ("a.png", "a.motes", "a.ini"):
        motes("save " + name)
    motes("use a.ini")
    assert not loaded()
    motes("save a.npy")
    motes("load a.npy")
    assert loaded() == {"numpy"}


@pytest.mark.unsanitized
@pytest.mark.parametrize("old, new, words", [
    ("position, 2));", "position, 1));", "position_z of row 0 was saved as -2.98438, and loads as -3.98438"),
    ("for (uint32_t count; (count = out->next(out, &rows));)", "uint32_t count = out->next(out, &rows);", "every row"),
    (".read_rows = read_rows,", "", "open_points and read_rows go together"),
    ('return file->fail(file, in->count + 1, "a point is three numbers");', "*(volatile int *)0 = 0;",
     "the open_points hook of")], ids=["wrong value", "one batch", "half a reader", "crash"])
def test_check_finds_a_format_that_is_wrong(old, new, words):
    run("new", "dots", "--kind", "format", headless=False)
    source = Path("dots/dots.c").read_text()
    assert old in source
    done = run("check", "./" + build_plugin("dots", source.replace(old, new)), headless=False, status=1)
    assert words in done.stderr


@pytest.mark.parametrize("row, status", [("15 - y", 0), ("y", 1)], ids=["upright", "upside down"])
def test_check_looks_at_a_picture(row, status):
    plugin = build_plugin("raw", HEAD + f"""
        static int write_picture(motes_file *file, motes_picture_out *out) {{
            for (const void *row; (row = out->next_row(out));) fwrite(row, 4, out->width, file->stream);
            return 1;
        }}
        static int open_picture(motes_file *file, motes_picture_in *in) {{
            if (!in->allocate(in, 16, 16, MOTES_PIXELS_SRGB8)) return 0;
            for (int y = 0; y < 16; y++)
                if (!fread((char *)in->pixels + 64 * ({row}), 64, 1, file->stream)) return file->fail(file, 0, "short");
            return 1;
        }}
        MOTES_FORMAT(.extensions = ".raw", .open_picture = open_picture, .write_picture = write_picture);""")
    assert ("top left corner" in run("check", "./" + plugin, headless=False, status=status).stderr) == bool(status)
