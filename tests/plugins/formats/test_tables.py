"""Grids from text, the files of molecular dynamics, and archives of NumPy arrays."""

import io
import itertools
import resource
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

from harness import write

SIZES = {"plate": "3,2", "square": "3,3", "block": "4,3,2", "rod": "4", "wide": "300,400"}
GRIDS = "".join(f"struct Of_{name} {{ float heat; }};\n#pragma motes grid Of_{name} {name} size={size}\n"
                for name, size in SIZES.items()) + """struct Pair { float heat; int kind; };
#pragma motes grid Pair pairs size=3,2
#pragma motes passes a
void a(inout Pair c) {}"""
ATOMS = """struct Particle { vec3 position; vec3 velocity; int species; vec3 force; float charge; float pe;
    float c_stress[3]; int fixed_; };
void update(inout Particle p) {}"""
PLATE = [[1, 2, 3], [4, 5, 6]]


def loaded(motes, path, grid=""):
    motes(f"load {path} {grid}")
    motes(f"save out.npy {grid}")
    return np.load("out.npy")


def heat(motes, text, grid="plate"):
    return loaded(motes, write("a.csv", text), grid)["heat"].squeeze().tolist()


def table(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def dump(columns, rows, box="pp pp pp\n0 4\n0 4\n0 4"):
    return (f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(rows)}\nITEM: BOX BOUNDS {box}\nITEM: ATOMS {columns}\n"
            + "".join(f"{row} \n" for row in rows))


def atoms(labels):
    return write("a.xyz", f"{len(labels.split())}\nlabelled\n" + "".join(f"{name} 1 2 3\n" for name in labels.split()))


@pytest.mark.needs("grids")
def test_a_plain_table_of_a_grids_shape_loads(live):
    motes = live(write("grids.comp", GRIDS))
    for text in ("1,2,3\n4,5,6\n", "\ufeff1;2,0;3,0\r\n4;5;6\r\n\r\n", "# heat map\n1.0e0 2 3\n4 5 6",
                 "1\t2\t3\n4\t5\t6\n", "1\n2\n3\n4\n5\n6\n", "Plate 7\n1,2,3,\n4,5,6,\n"):
        assert heat(motes, "0,0,0\n0,0,0\n") == [[0, 0, 0], [0, 0, 0]]
        assert heat(motes, text) == PLATE, text
    assert heat(motes, "0,1,2\n3,,5\n") == [[0, 1, 2], [3, 5, 5]]
    assert heat(motes, "4,3,2,1\n", "rod") == [4, 3, 2, 1] and heat(motes, "1\n2\n3\n4\n", "rod") == [1, 2, 3, 4]
    for grid, shape in ("block", (2, 3, 4)), ("wide", (400, 300)):
        cells = np.arange(np.prod(shape)).reshape(shape)
        np.savetxt("a.txt", cells.reshape(-1, shape[-1]), "%d")
        assert (loaded(motes, "a.txt", grid)["heat"] == cells).all()
    both = loaded(motes, write("a.csv", table("", [(n, -n) for n in range(1, 7)])), "pairs")
    assert both["heat"].tolist() == [PLATE] and (both["kind"] == -both["heat"]).all()
    for text in ("1,4\n2,5\n3,6\n", "1,2,3\n", "0,1,2\n1,2,3\n4,5,6\n"):
        assert "needs 2 rows of 3" in motes.refuses(f"load {write('a.csv', text)} plate")
    assert "a.csv:2" in motes.refuses("load " + write("a.csv", "1,2,3\n4,five,6\n") + " plate")


@pytest.mark.needs("grids")
def test_indices_put_rows_in_the_right_cells_or_are_refused(live):
    motes = live(write("grids.comp", GRIDS))
    cells = list(itertools.product(range(4), range(3), range(2)))
    names = ("i,j,k", "I,J,K", "x,y,z", "X (m),Y (m),Z (m)", "ix,iy,iz", "col,row,layer", "x_index,y_index,z_index")
    for offset, (header, first) in enumerate(itertools.product(names, (0, 1))):
        rows = [(i + first, j + first, k + first, offset + i + 4 * j + 12 * k) for i, j, k in cells]
        got = heat(motes, table(header + ",heat", rows), "block")
        assert (np.ravel(got) == offset + np.arange(24)).all(), (header, first)
    assert heat(motes, table("y,x,heat", [(y, x, PLATE[y > 0][i]) for i, x in enumerate((-0.667, 0, 0.667))
                                          for y in (0.5, -0.5)])) == PLATE
    assert heat(motes, "row,col,heat\n2,3,9\n") == [[1, 2, 3], [4, 5, 9]]
    assert heat(motes, "x,y,heat\n0,1,8\n") == [[1, 2, 3], [8, 5, 9]]
    assert heat(motes, "i,j,heat\n1,1,7\n") == [[1, 2, 3], [8, 7, 9]]

    across = [(i, j, 1 + i + 3 * j) for j in range(2) for i in range(3)]
    assert heat(motes, table("u,v,heat", across)) == PLATE
    assert heat(motes, table("n,noise,heat", [(n, n * n % 5, n + 1) for n in range(6)])) == PLATE
    for text, words in {table("u,v,heat", sorted(across)): "looks like an index",
                        table("lon,lat,heat", [(i / 4, j / 4, n) for i, j, n in sorted(across)]): "looks like an index",
                        table("n,heat", [(5 - n, n) for n in range(6)]): "looks like an index",
                        table("y,x,heat", across): "evenly spaced", table("j,i,heat", across): "grid ends at",
                        table("x,y,heat", [(i * i, j, n) for i, j, n in across]): "evenly spaced",
                        table("x,y,heat", across[:5] + across[:1]): "two rows",
                        "x,y,heat\n1,1,7\n": "from 0 or from 1", "x,y,heat\n0,0.5,7\n": "whole number"}.items():
        assert words in motes.refuses(f"load {write('a.csv', text)} plate"), text
    down = table("u,v,heat", [(u, v, 0) for u in range(3) for v in range(3)])
    assert "looks like an index" in motes.refuses(f"load {write('a.csv', down)} square")


def test_lammps_dumps(live):
    motes = live(write("atoms.comp", ATOMS), "-n", 1)
    text = dump("id type element x y z vx vy vz fx fy fz q c_pe c_stress[1] c_stress[2]",
                ["7 1 Na 1 2 3 4 5 6 7 8 9 0.5 -2 10 20", "3 2 Cl 0 0 0 0 0 0 0 0 0 0 0 0 0"])
    for name, data in {"a.lammpstrj": text, "a.DUMP": "\ufeffITEM: UNITS\nreal\n" + text.replace("\n", "\r\n"),
                       "a.txt": text + "\n"}.items():
        first, last = loaded(motes, write(name, data))
        assert (first["species"], last["species"], last["charge"], last["pe"]) == (17, 11, 0.5, -2)
        assert [*last["position"], *last["velocity"], *last["force"]] == list(range(1, 10))
        assert last["c_stress"].tolist() == [10, 20, 0]
    assert "frame" not in motes.stderr()
    assert len(loaded(motes, write("a.dump", text * 2))) == 2 and "more follows on line 12" in motes.stderr()

    ids = np.random.default_rng(1).permutation(30_000) + 1
    path = write("a.dump", dump("type xu yu zu id", [f"{n % 3} {n} 0 0 {n}" for n in ids]))
    for how in ("", "keep"):
        motes(f"load {path} {how}")
        motes("save out.npy")
        got = np.load("out.npy")
        assert (got["position"][:, 0] == np.sort(ids)).all() and (got["species"] == np.sort(ids) % 3).all()

    # The edges are (4, 0, 0), (1, 6, 0) and (-2, -1, 8), and the corner is (10, 20, 30).
    for box, position in {"pp pp pp\n10 14\n20 26\n30 38": [12, 21.5, 36],
                          "xy xz yz pp pp pp\n8 15 1\n19 26 -2\n30 38 -1": [10.75, 20.75, 36],
                          "abc origin pp pp pp\n4 0 0 10\n1 6 0 20\n-2 -1 8 30": [10.75, 20.75, 36]}.items():
        for columns in ("xs ys zs", "xsu ysu zsu"):
            path = write("a.dump", dump(columns, ["0.5 0.25 0.75"], box))
            assert loaded(motes, path)["position"].tolist() == [position]

    for data, words in {text[:text.rindex("3 2 Cl")]: "1 rows short", text[:60]: "box", text[:20]: "cut short",
                        text.replace("ATOMS\n2", "ATOMS\n4000000000"): "short of its count",
                        dump("id type", ["1 1"]): "no position"}.items():
        assert words in motes.refuses("load " + write("a.dump", data))


def test_atoms_have_their_elements(live):
    motes = live(write("atoms.comp", ATOMS), "-n", 1)
    for labels, numbers in {"C1 O2 Ca3 Fe2+ CL1 NA": [6, 8, 20, 26, 17, 11], "OW HW1 Hw CB OXT 1HB": [8, 1, 1, 6, 8, 1],
                            "13C D T 2H 18O U235": [6, 1, 1, 1, 8, 92], "HE NE na X": [2, 10, 11, 0]}.items():
        assert loaded(motes, atoms(labels))["species"].tolist() == numbers
    for labels in ("N CA C O", "CB HG", "HE1"):
        assert "ambiguous" in motes.refuses("load " + atoms(labels))
    for labels in ("SOD", "CLA", "MW"):
        assert f"not '{labels}'" in motes.refuses("load " + atoms(labels))
    motes(f"load {atoms('CA')} columns=-,x,y,z")

    frame = '1\nLattice="1 0 0" Properties="pos:R:3:Z:I:1:forces:R:3:fixed_:L:1" pbc="T T T"\n1 2 3 14 4 5 6 F\n'
    atom, = loaded(motes, write("a.extxyz", frame * 2))
    assert [*atom["position"], *atom["force"], atom["species"], atom["fixed_"]] == [1, 2, 3, 4, 5, 6, 14, 0]
    assert "only the first frame" in motes.stderr()
    motes("save b.extxyz")
    assert loaded(motes, "b.extxyz")[0] == atom


@pytest.mark.needs(".npz")
@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_archives_of_arrays(live, save):
    def archive(*plain, **named):
        save("a.npz", *plain, **named)
        return "a.npz"

    motes = live(write("atoms.comp", ATOMS), "-n", 1)
    points = np.arange(15.0).reshape(5, 3)
    got = loaded(motes, archive(dt=0.1, box=np.eye(3), title="run", positions=np.asfortranarray(points),
                                velocity=-points.astype(">f4"), species=np.arange(5), charge=points[:, :1]))
    assert (got["position"] == points).all() and (got["velocity"] == -points).all()
    assert got["species"].tolist() == [0, 1, 2, 3, 4] and (got["charge"] == points[:, 0]).all()
    assert "does not use: dt, title, box" in motes.stderr()
    assert (loaded(motes, archive(state=got)) == got).all()
    assert (loaded(motes, archive(points + 1))["position"] == points + 1).all()
    assert (loaded(motes, archive(z=points[:, 2], y=points[:, 1], x=points[:, 0]))["position"] == points).all()
    motes(f"load {archive(id=[3], pe=[7])} keep")
    assert motes("inspect 3")["fields"]["pe"] == 7

    for arrays, words in [({"position": points, "charge": [1, 2]}, "has 2 rows"), ({"position": points.T}, "not suit"),
                          ({"position": [points, points]}, "many frames"), ({"a": points}, "no position"),
                          ({"position": np.array([{}])}, "pickled"), ({}, "no arrays")]:
        assert words in motes.refuses("load " + archive(**arrays))
    data = bytearray(Path(archive(position=np.random.default_rng(1).random((900, 3)))).read_bytes())
    assert "cut short" in motes.refuses("load " + write("b.npz", bytes(data[:-30])))
    data[len(data) // 2] ^= 1
    assert "damaged" in motes.refuses("load " + write("b.npz", bytes(data)))


@pytest.mark.needs(".npz", "grids")
def test_a_grid_loads_from_an_archive(live):
    motes = live(write("grids.comp", GRIDS))
    np.savez("a.npz", heat=np.asfortranarray(PLATE), kind=-np.array(PLATE), x=np.arange(3))
    got = loaded(motes, "a.npz", "pairs")
    assert got["heat"].tolist() == [PLATE] and (got["kind"] == -got["heat"]).all()
    np.savez("a.npz", heat=np.transpose(PLATE))
    assert "shape is not the grid's" in motes.refuses("load a.npz plate")


@pytest.mark.needs(".npz")
@pytest.mark.unsanitized
def test_a_false_size_in_an_archive_is_refused_under_a_cap_on_memory(live):
    motes = live(write("atoms.comp", ATOMS), "-n", 1)
    used = int(Path(f"/proc/{motes.process.pid}/statm").read_text().split()[0]) * resource.getpagesize()
    resource.prlimit(motes.process.pid, resource.RLIMIT_AS, (used + (200 << 20), resource.RLIM_INFINITY))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f4", "fortran_order": False, "shape": (10**8, 3)})
    with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("position.npy", header.getvalue())
    assert "truncated" in motes.refuses("load a.npz")
    data = Path("a.npz").read_bytes().replace(struct.pack("<I", 128), struct.pack("<I", 128 + 12 * 10**8))
    assert "claims more" in motes.refuses("load " + write("a.npz", data))
