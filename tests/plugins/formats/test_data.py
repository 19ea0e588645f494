"""Real data in and out: text tables, NumPy arrays, grids, --fit, and names."""

import io
import resource
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, read_csv, run, write, write_csv

EVERY_TYPE = """struct Particle { vec3 position; float x; int id; uint count; bool on; bvec2 flags; ivec3 cell;
    uvec4 keys; mat2x3 turn; double exact; dvec3 far; float weights[3]; vec2 trail[2]; mat2 pair[2]; int species; };
void update(inout Particle p) {}"""
MEMBERS = [("id", "<u4"), ("position", "<f4", 3), ("x", "<f4"), ("p.id", "<i4"), ("count", "<u4"), ("on", "?"),
           ("flags", "?", 2), ("cell", "<i4", 3), ("keys", "<u4", 4), ("turn", "<f4", (2, 3)), ("exact", "<f8"),
           ("far", "<f8", 3), ("weights", "<f4", 3), ("trail", "<f4", (2, 2)), ("pair", "<f4", (2, 2, 2)),
           ("species", "<i4")]

GRIDS = """struct Particle { vec3 position; float seen; };
struct Cell { float heat; vec2 velocity; int i; };
struct Bin { uint hits; };
#pragma motes grid Cell field size=4,3,2 box=2.0
#pragma motes grid Bin bins size=5
void spawn(inout Cell c) { c.heat = float(sim.id); c.i = sim.cell.y; }
void spawn(inout Particle p) { p.seen = field_cell(ivec3(1, 0, 0)).heat; }
void update(inout Particle p) {}"""


def saved(motes, *grid):
    motes(" ".join(["save out.npy", *grid]))
    return np.load("out.npy")


def npy(array, name="in.npy"):
    np.save(name, array)
    return name


def test_every_field_type_passes_both_ways_bit_for_bit(live):
    kind = np.dtype(MEMBERS)
    array = np.frombuffer(np.random.default_rng(1).bytes(50 * kind.itemsize), kind).copy()
    array["id"], array["on"], array["flags"] = range(50), array["count"] % 2, array["keys"][:, :2] % 2
    array["exact"].view("<u8")[0] = 0x7ff0000000000001  # A NaN that any arithmetic would change.
    motes = live(write("all.comp", EVERY_TYPE), "--load", npy(array))
    assert saved(motes).dtype == kind and saved(motes).tobytes() == array.tobytes()
    motes("load " + npy(array.byteswap().view(kind.newbyteorder())))
    assert saved(motes).tobytes() == array.tobytes()
    assert "no field" not in motes.stderr()

    array["species"][:3] = 0, 8, 118
    for name in kind.names:
        if kind[name].base.kind == "f":
            array[name] = np.nan_to_num(array[name])
    for line in ("load " + npy(array), "save atoms.xyz", "load atoms.xyz"):
        motes(line)
    assert saved(motes).tobytes() == array.tobytes()
    lines = Path("atoms.xyz").read_text().splitlines()
    assert lines[1].startswith("Properties=species:S:1:pos:R:3:")
    assert [line.split()[0] for line in lines[:1] + lines[2:5]] == ["50", "X", "O", "Og"]


def test_plain_arrays_load_in_any_order_and_bad_ones_are_refused(live):
    motes = live(DRIFT, "-n", 5)
    table = np.arange(1, 61).reshape(5, 12)
    for kind in ("<f4", ">f8", "<i8", ">u2", "<f2", "u1"):
        for order in "CF":
            motes("load " + npy(np.array(table[:, :3], kind, order=order)))
            assert (saved(motes)["position"] == table[:, :3]).all()
    motes("load " + npy(table[:, :2]))
    assert (saved(motes)["position"][:, :2] == table[:, :2]).all()
    motes("load " + npy(table[:, :5]) + " columns=mass,-,z,y,x")
    assert (saved(motes)["position"] == table[:, 4:1:-1]).all()
    motes("load " + npy(np.asfortranarray(table)))
    before = saved(motes)
    assert (before["velocity"] == table[:, 3:6]).all() and (before["age"] == table[:, 11]).all()

    for array, words in [(np.array([{}], object), "pickled"), (np.zeros(2, [("x", "O")]), "pickled"),
                         (table.T, "--columns"), (np.zeros((2, 3, 3)), "3 dimensions"), (np.zeros((0, 3)), "no points"),
                         (np.zeros((2, 3), complex), "real numbers"), (np.zeros(2, [("a", "f4")]), "no position")]:
        assert words in motes.refuses("load " + npy(array))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": True, "shape": (10**9, 3)})
    assert "truncated" in motes.refuses("load " + write("in.npy", header.getvalue() + bytes(99)))
    assert (saved(motes) == before).all()


@pytest.mark.unsanitized
def test_a_false_size_is_refused_under_a_cap_on_memory(live):
    motes = live(DRIFT, "-n", 5)
    used = int(Path(f"/proc/{motes.process.pid}/statm").read_text().split()[0]) * resource.getpagesize()
    resource.prlimit(motes.process.pid, resource.RLIMIT_AS, (used + (200 << 20), resource.RLIM_INFINITY))
    files = {"a.xyz": b"4000000000\n\nH 0 0 0\n", "a.pts": b"4000000000\n0 0 0\n",
             "a.npy": b"\x93NUMPY\2\0\xff\xff\xff\xff{", "a.stl": bytes(80) + b"\xff\xff\xff\x7f" + bytes(50),
             "a.glb": b"glTF\2\0\0\0\xff\xff\xff\x7f\xf0\xff\xff\x7fJSON{}"}
    for name, data in files.items():
        assert name in motes.refuses("load " + write(name, data))


@pytest.mark.gpu
def test_keep_replaces_only_what_the_file_has(live):
    motes = live("boids", "-n", 300)
    motes("step 3")
    before, clock = saved(motes), motes("status")["time"]
    some = np.array([(250, (1, 2, 3), "a"), (7, (4, 5, 6), "b")], [("id", "i8"), ("velocity", "f8", 3), ("tag", "U3")])
    motes(f"load {npy(some)} keep")
    motes("load " + write("crowd.csv", "id,crowd,vy\n9,77,\n8,,-1\n") + " keep")
    expected = before.copy()
    expected["velocity"][[250, 7]] = some["velocity"]
    expected["crowd"][9], expected["velocity"][8, 1] = 77, -1
    assert (saved(motes) == expected).all()
    assert (motes("status")["step"], motes("status")["time"]) == (3, clock)
    for text, words in {"id,crowd\n300,1\n": "only 300 particles", "id,crowd\n1,1\n1,2\n": "two rows",
                        "crowd\n1\n": "needs an id", "id,size\n1,1\n": "names no field"}.items():
        assert words in motes.refuses(f"load {write('bad.csv', text)} keep")
    assert (saved(motes) == expected).all()
    motes("undo")
    motes("undo")
    assert (saved(motes) == before).all()


@pytest.mark.gpu
def test_columns_are_named_outright_and_empty_cells_come_from_spawn(live):
    write("scan.txt", "Survey 7\nE N H code R G B kg\n1 2 3 tree 255 0 0 NA\n4 5 6 road 0 0 255 9\n")
    motes = live(DRIFT, "--load", "scan.txt", "--columns", "x,z,y,-,red,green,blue,mass")
    assert "1 empty cell, from line 3" in motes.stderr()
    start = saved(motes)
    assert start["position"].tolist() == [[1, 3, 2], [4, 6, 5]] and start["mass"].tolist() == [2, 9]
    assert start["color"].tolist() == [[1, 0, 0], [0, 0, 1]]
    for line in ("save scene.ini", "use scene.ini", "save run.motes", "load run.motes", "set weight 5", "reset"):
        motes(line)
    assert saved(motes)["mass"].tolist() == [5, 9]
    motes("load " + write("frame.tsv", "\t0\t1\t2\n0\t.5\t6\t7\n") + " columns=-,x,y,z")
    assert saved(motes)["position"].tolist() == [[0.5, 6, 7]]
    assert "neither a header nor" in motes.refuses("load " + write("a.csv", "1,2o,3\n4,5,6\n") + " columns=x,y,z")


def test_grids_are_saved_and_loaded(live):
    # Imported here, so that this file's `gpu` tests run without VTK.
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader

    heat = np.random.default_rng(2).random((2, 3, 4), np.float32)
    write("grids.comp", GRIDS)
    run("grids.comp", "-n", 2, "--load-grid", "field=" + npy(np.rec.fromarrays([heat], names="heat")), "--steps", 1,
        "--save-grid", "field=%d.vti", "--save-grid", "field=field.csv", "--save", "seen.csv")
    assert (read_csv("seen.csv")["seen"] == heat[0, 0, 1]).all()
    cells = read_csv("field.csv")
    assert Path("field.csv").read_text().startswith("i,j,k,heat,velocity_x,velocity_y,c.i\n0,0,0,")
    assert (cells["heat"] == heat.ravel()).all() and (cells["c.i"] == cells["j"]).all()
    reader = vtkXMLImageDataReader()
    reader.SetFileName("1.vti")
    reader.Update()
    image = reader.GetOutput()
    assert image.GetDimensions() == (4, 3, 2) and image.GetPoint(23) == pytest.approx((1.5, 4 / 3, 1))
    assert (vtk_to_numpy(image.GetPointData().GetArray("heat")) == heat.ravel()).all()

    motes = live("grids.comp", "-n", 2)
    assert (saved(motes, "field")["heat"] == np.arange(24).reshape(2, 3, 4)).all()
    motes("load field.csv field")
    motes("load " + write("one.csv", "k,j,i,c.i\n1,0,3,-5\n") + " field")
    assert (saved(motes, "field")["heat"] == heat).all() and saved(motes, "field")["i"][1, 0].tolist() == [0, 0, 0, -5]
    whole = np.arange(96.0).reshape(2, 3, 4, 4)
    motes(f"load {npy(np.asfortranarray(whole))} field")
    assert (saved(motes, "field")["velocity"] == whole[..., 1:3]).all()
    motes(f"load {npy(np.arange(5))} bins")
    assert saved(motes, "bins")["hits"].tolist() == [[[0, 1, 2, 3, 4]]]
    assert "(2, 3, 4)" in motes.refuses(f"load {npy(heat.T)} field")
    assert "i = 4" in motes.refuses("load " + write("one.csv", "i,heat\n4,1\n") + " field")
    assert "did you mean 'field'" in motes.refuses("save a.npy feild")
    assert ".vti" in motes.refuses("save a.ply field")


def test_fit_centres_before_rounding_and_frames_the_bulk(live):
    cloud = np.random.default_rng(3).random((1000, 3))
    motes = live("boids", "--fit", "--set", "bounds=1", "--load", npy(cloud))
    fitted = saved(motes)["position"]
    assert np.abs(fitted).max() == pytest.approx(0.9) and not motes.stderr()
    motes("load " + npy(cloud + [500_000, 5_600_000, 0]))
    assert saved(motes)["position"] == pytest.approx(fitted, abs=1e-5)
    motes("load " + npy(np.vstack([cloud, [[9000, 0, 0], [0, -2, 0], [0, 0, 1e9]]])))
    assert saved(motes)["position"][:1000] == pytest.approx(fitted, abs=1e-5)
    assert "leaves 3 of 1003 outside" in motes.stderr()

    for line in ("set simulation.fit off", "set bounds 50", "load " + write_csv("a.csv", "x,y,z", [[-45, 40, 30]])):
        motes(line)
    assert "--fit" not in motes.stderr().splitlines()[-1] and "`frame`" in motes.stderr()


@pytest.mark.gpu
def test_spawn_derives_fields_from_the_file(live):
    source = """struct Particle { vec3 position; vec3 home; float mass; float twice; };
        void spawn(inout Particle p) {
            p.position = 2.0 * vec3(sim.id % 2u) - 1.0;
            p.home = motes_loaded().position;
            p.twice = sim.loaded ? 2.0 * motes_loaded().mass : -1.0;
        }
        void update(inout Particle p) { p.position.x += 1.0; }"""
    motes = live(write("home.comp", source), "--fit", "--load", write("a.csv", "x,y,z,mass\n0,0,0,3\n8,4,2,5\n"))
    start = saved(motes)
    assert start["home"] == pytest.approx(np.array([[-0.9, -0.45, -0.225], [0.9, 0.45, 0.225]]))
    assert (start["home"] == start["position"]).all() and start["twice"].tolist() == [6, 10]
    motes("count 3")
    assert saved(motes)["twice"].tolist() == [6, 10, -1] and not saved(motes)["home"][2].any()


def test_names_stay_as_typed(live):
    write("a.comp", "struct Particle { vec3 position; vec2 a; float a_x; }; void update(inout Particle p) {}")
    motes = live("a.comp", "-n", 3, "--log", "log.csv")
    motes('save\u00a0"a\u00a0b.csv"')
    assert Path("a\u00a0b.csv").exists()
    names = Path("log.csv").read_text().splitlines()[0].split(",")
    assert len(set(names)) == len(names) and "p.a_x_min" in names
    assert "UTF-8" in run("a.comp", "-n", 3, "--steps", 1, "--save", "caf\udce9_%d.vtp", status=1).stderr


@pytest.mark.gpu
@pytest.mark.unsanitized
def test_doubles_give_the_published_energy_of_the_outer_solar_system(live):
    """The n-body task of the Computer Language Benchmarks Game: the Sun and four planets."""
    bodies = np.zeros(5, [("position", "f4", 3), ("at", "f8", 3), ("speed", "f8", 3), ("mass", "f8")])
    bodies["at"][1:] = [[4.84143144246472082945e+00, -1.16032004402742839362e+00, -1.03622044471123109494e-01],
                        [8.34336671824457987790e+00, 4.12479856412430479374e+00, -4.03523417114321381099e-01],
                        [1.28943695621391310164e+01, -1.51111514016986312525e+01, -2.23307578892655734264e-01],
                        [1.53796971148509165498e+01, -2.59193146099879641146e+01, 1.79258772950371181757e-01]]
    bodies["speed"][1:] = [[1.66007664274403694959e-03, 7.69901118419740425080e-03, -6.90460016972063023554e-05],
                           [-2.76742510726862411081e-03, 4.99852801234917238946e-03, 2.30417297573763929463e-05],
                           [2.96460137564761618e-03, 2.37847173959480950e-03, -2.96589568540237556e-05],
                           [2.68067772490389322e-03, 1.62824170038242295e-03, -9.51592254519715870e-05]]
    bodies["mass"] = [1, 9.54791938424326609e-04, 2.85885980666130812e-04, 4.36624404335156298e-05,
                      5.15138902046611451e-05]
    bodies["speed"] *= 365.24
    bodies["speed"][0] = -bodies["mass"] @ bodies["speed"]
    bodies["mass"] *= 4 * np.pi ** 2
    motes = live(write("planets.comp", """struct Particle { vec3 position; dvec3 at; dvec3 speed; double mass; };
        void update(inout Particle p) {
            for (uint i = 0u; i < sim.count; i++) {
                if (i == sim.id) continue;
                dvec3 d = motes_load(i).at - p.at;
                p.speed += 0.01LF * motes_load(i).mass * d / (dot(d, d) * sqrt(dot(d, d)));
            }
            p.at += 0.01LF * p.speed;
        }"""), "--load", npy(bodies))
    motes("step 1000")
    end = saved(motes)
    a, b = np.triu_indices(5, 1)
    energy = (0.5 * end["mass"] @ (end["speed"] ** 2).sum(axis=1)
              - (end["mass"][a] * end["mass"][b] / np.linalg.norm(end["at"][a] - end["at"][b], axis=1)).sum())
    assert f"{energy:.9f}" == "-0.169087605"


def test_a_count_or_a_lone_letter_shifts_no_column(live):
    motes = live(DRIFT, "-n", 1)
    rows = "10 20 30 99\n11 21 31 98\n"
    for name, text in {
        "blank.pts": "2\n\n" + rows, "comment.csv": "2\n# Exported\n" + rows,
        "z.csv": "Z,pos_x,pos_y,pos_z\n8,10,20,30\n",
        "z.xyz": "1\nProperties=species:S:1:pos:R:3:Z:I:1\nO 10 20 30 8\n",
    }.items():
        motes("load " + write(name, text))
        assert saved(motes)["position"][0].tolist() == [10, 20, 30], name
    assert "--columns" in motes.refuses("load " + write("titled.xyz", "2\nScan of a room\n" + rows))
    for columns, first in (("x,y,z", [10, 20, 30]), ("species,x,y,z", [20, 30, 99])):
        motes("load titled.xyz columns=" + columns)
        assert saved(motes)["position"][0].tolist() == first
    header = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nend_header\n"
    motes("load " + write("long.ply", header + "1 2\n3 4\n"))
    assert "from line 8 on" in motes.stderr()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_table_that_threads_share_keeps_its_order_and_names_its_first_fault(live, ending):
    """Comments, blank lines and quoted line breaks put rows and lines out of step. It takes two batches."""
    count = 400_001 if ending == "\n" else 50_001
    rows = [f'{i},{-i},0.5,"a{ending}b"' if i % 97 == 0 else f"{i},{-i},0.5,c" for i in range(count)]
    rows[::256] = [row + ending * 2 + "# a note" for row in rows[::256]]

    def table():
        text = ending.join(["x,y,z,label", *rows, ""])
        Path("a.csv").write_bytes(text.encode())
        return text

    table()
    motes = live(write("a.comp", "struct Particle { vec3 position; };\nvoid update(inout Particle p) {}"), "-n", 1)
    for line in ("load a.csv", "save a.npy"):
        motes(line)
    assert np.array_equal(np.load("a.npy")["position"], np.arange(count)[:, None] * [1, -1, 0] + [0, 0, 0.5])
    rows[-5] = "1,late,1,c"
    assert f"a.csv:{table().split(ending).index(rows[-5]) + 1}: " in motes.refuses("load a.csv")
    rows[300] = "1,early,1,c"
    table()
    message = motes.refuses("load a.csv")
    assert "early" in message and "late" not in message and motes("status")["count"] == count
