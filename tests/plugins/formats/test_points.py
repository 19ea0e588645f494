"""Particles in and out as CSV, PLY and VTK, and measurements of them."""

import os
import resource
import signal
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from harness import DRIFT, PATIENCE, read_csv, run, wait_for, write, write_csv

COLUMNS = "x,y,z,vx,vy,vz,color_x,color_y,color_z,mass,kind,age"


def random_table(count):
    generator = np.random.default_rng(1)
    floats = generator.normal(size=(count, 10)) * 10.0 ** generator.integers(-3, 4, 10)
    return np.column_stack([floats.astype(np.float32), generator.integers(-10**8, 10**8, count),
                            generator.integers(0, 10**9, count)])


def read_vtp(path):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    assert data.GetNumberOfVerts() == data.GetNumberOfPoints()
    arrays = data.GetPointData()
    return {"position": vtk_to_numpy(data.GetPoints().GetData()),
            **{arrays.GetArrayName(i): vtk_to_numpy(arrays.GetArray(i))
               for i in range(arrays.GetNumberOfArrays())}}


def test_spawn_supplies_what_a_spreadsheet_lacks_and_reset_returns_to_it(live):
    write("in.csv", "\ufeffLaunch plan;;;;\r\nMass (kg);Y;Name;X;VY\r\n"
          '1,5;2;"a;b";3;4\r\n5;6;c;7;8\r\n')
    motes = live(DRIFT, "--load", "in.csv", "-n", 99)
    start = motes.particles()
    assert start["position"].tolist() == [[3, 2, -0.75], [7, 6, -0.75]]
    assert start["velocity"].tolist() == [[1, 4, 1], [1, 8, 1]]
    assert start["mass"].tolist() == [1.5, 5] and start["kind"].tolist() == [1, 0]
    os.remove("in.csv")
    motes("step 3")
    motes("reset")
    np.testing.assert_equal(motes.particles(), start)
    assert motes.stderr().count("Name") == 1 and "sets the count to 2" in motes.stderr()
    motes("count 3")
    motes("reset")
    assert motes.particles()["mass"].tolist() == [1.5, 5, 2]


@pytest.mark.parametrize("binary", [False, True])
def test_a_scan_is_fitted_and_keeps_its_shape_and_colours(live, binary):
    points = np.random.default_rng(2).random((300, 3)) * [40, 10, 20] + [500, -70, 3]
    bytes_ = np.arange(900).reshape(300, 3).astype(np.uint8)
    colours = dict(zip(("red", "green", "blue"), bytes_.T))
    meshio.write("scan.ply", meshio.Mesh(points, [("triangle", np.int32([[0, 1, 2]]))], colours),
                 binary=binary)
    motes = live(DRIFT, "--load", "scan.ply")
    loaded = motes.particles()
    np.testing.assert_array_equal(loaded["position"], points.astype(np.float32))
    srgb = bytes_ / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    np.testing.assert_allclose(loaded["color"], linear, atol=1e-6)

    motes("set simulation.fit on")
    motes("reset")
    fitted = motes.particles()["position"]
    assert 0.6 < np.abs(fitted).max() <= 0.75
    scale = np.ptp(fitted[:, 0]) / np.ptp(points[:, 0])
    np.testing.assert_allclose(fitted - fitted[0], scale * (points - points[0]), atol=1e-4)


def test_fit_prefers_the_declared_space_and_leaves_a_missing_axis_to_spawn(live):
    write("room.comp", """struct Particle { vec3 position; };
        uniform vec3 bounds = vec3(10.0, 20.0, 30.0);
        void spawn(inout Particle p) { p.position = vec3(sim.id, sim.id, 7.0); }
        void update(inout Particle p) {}""")
    motes = live("room.comp", "--fit", "--load", write_csv("in.csv", "x,y", [[5, 8], [7, 9]]))
    np.testing.assert_allclose(motes.particles()["position"], [[-9, -4.5, 7], [9, 4.5, 7]], 1e-5)


def test_points_that_will_not_show_well_get_advice(live):
    motes = live(DRIFT, "--load", write_csv("near.csv", "x,y,z", [[0, 0, 0], [1, 1, 1]]))
    assert not motes.stderr()
    motes("load " + write_csv("far.csv", "x,y,z", [[0, 0, 0], [90, 1, 1]]))
    assert "--fit" in motes.stderr() and "round" not in motes.stderr()
    motes("load " + write_csv("map.csv", "x,y,z", [[4e5, 5e6, 0], [4e5 + 9, 5e6 + 9, 1]]))
    assert "round coordinates of 5e+06" in motes.stderr()


def test_independent_readers_agree_with_what_was_loaded(live):
    table = random_table(1001)
    motes = live(DRIFT, "--load", write_csv("in.csv", COLUMNS, table))
    for name in ("out.csv", "out.ply", "out.vtp"):
        motes("save " + name)
    assert Path("out.csv").read_text().startswith(f"id,{COLUMNS}\n0,")
    saved = np.loadtxt("out.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal(saved[:, 0], np.arange(1001))
    np.testing.assert_array_equal(saved[:, 1:11].astype(np.float32), table[:, :10])
    np.testing.assert_array_equal(saved[:, 11:], table[:, 10:])
    mesh = meshio.read("out.ply")
    np.testing.assert_array_equal(
        np.column_stack([mesh.points] + [mesh.point_data[n] for n in COLUMNS.split(",")[3:]]),
        table)
    arrays = read_vtp("out.vtp")
    np.testing.assert_array_equal(
        np.column_stack([arrays[name] for name in motes("status")["fields"]]), table)
    before = motes.state()
    for name in ("out.csv", "out.ply"):
        motes("load " + name)
        assert motes.state() == before


def test_stats_are_those_of_the_finite_particles(live):
    table = random_table(5003)
    table[7, 0], table[4000, 9] = np.nan, np.inf
    motes = live(DRIFT, "--load", write_csv("in.csv", COLUMNS, table))
    finite = table[np.isfinite(table).all(axis=1)]
    for field, columns in {"position": [0, 1, 2], "Mass": [9], "kind": [10], "age": [11]}.items():
        stats, values = motes("stats " + field), finite[:, columns]
        assert (stats["count"], stats["non_finite"]) == (5001, 2)
        assert stats["min"] == values.min(0).tolist() and stats["max"] == values.max(0).tolist()
        assert stats["mean"] == pytest.approx(values.mean(0), rel=1e-9)
        assert stats["mean_square"] == pytest.approx((values ** 2).mean(0), rel=1e-9)
    motes("load " + write_csv("none.csv", "x,y,z", [[np.nan, 0, 0]]))
    assert motes("stats mass")["mean"] == [None]
    assert motes("inspect 0")["fields"]["position"] == [None, 0, 0]


def test_the_log_and_a_series_follow_the_same_steps():
    name = "out/a&<b \"c\" 100%s_"
    run(DRIFT, "--load", write_csv("in.csv", COLUMNS, random_table(70)), "--set", "gravity=0,-9,0",
        "--dt", 0.5, "--steps", 7, "--every", 3, "--log", "log.csv", "--save", name + "%03d.vtp",
        "--save", "csv/%d.csv", "--save", "end.csv")
    log = np.genfromtxt("log.csv", delimiter=",", names=True)
    assert log["step"].tolist() == [0, 3, 6] and log["time"].tolist() == [0, 1.5, 3]
    assert sorted(os.listdir("csv")) == ["0.csv", "3.csv", "6.csv"]
    index = ElementTree.parse(name[:-1] + ".pvd").findall("Collection/DataSet")
    assert [float(entry.get("timestep")) for entry in index] == [0, 1.5, 3]
    for row, entry in zip(log, index):
        particles = read_csv(f"csv/{row['step']:.0f}.csv")
        np.testing.assert_array_equal(read_vtp(Path("out", entry.get("file")))["velocity"],
                                      particles["velocity"])
        for column, values in (("velocity_y", particles["vy"]), ("age", particles["age"])):
            logged = [row[f"{column}_{f}"] for f in ("min", "max", "mean", "mean_square")]
            assert logged == pytest.approx(
                [values.min(), values.max(), values.mean(), (values ** 2).mean()], rel=1e-9)
    assert (read_csv("end.csv")["age"] == particles["age"] + 1).all()


def test_a_new_beginning_is_logged_and_saved(live):
    motes = live(DRIFT, "-n", 3, "--log", "log.csv", "--save", "%d.vtp")
    for line in ("step 3", "set weight 5", "reset", "step", "save more/at%02d.csv"):
        motes(line)
    motes.close()
    log = np.genfromtxt("log.csv", delimiter=",", names=True)
    assert log["step"].tolist() == [0, 1, 2, 3, 0, 1]
    assert log["mass_mean"].tolist() == [2, 2, 2, 2, 5, 5]
    assert [entry.get("file") for entry in ElementTree.parse("series.pvd").iter("DataSet")] == [
        "0.vtp", "1.vtp"]
    assert (read_vtp("0.vtp")["mass"] == 5).all() and os.listdir("more") == ["at01.csv"]


@pytest.mark.parametrize("mistake", ["--set=wieght=1", "--save=in-the-way/%d.csv"])
def test_a_run_that_cannot_start_leaves_the_old_log(mistake):
    write("in-the-way", "")
    run(DRIFT, "-n", 3, "--steps", 1, "--log", write("log.csv", "old"), mistake, status=1)
    assert Path("log.csv").read_text() == "old"
    assert sorted(os.listdir()) == ["in-the-way", "log.csv"]


def test_a_full_disk_damages_no_file(live):
    motes = live(DRIFT, "-n", 2000, "--size", "300x300", "--log", "log.csv")
    names = ["old." + extension for extension in ("csv", "ply", "vtp", "motes", "png", "ini")]
    motes("save old.png")
    motes("step")
    logged = Path("log.csv").read_text()
    resource.prlimit(motes.process.pid, resource.RLIMIT_FSIZE, (30, resource.RLIM_INFINITY))
    for name in names:
        assert "File too large" in motes.refuses("save " + write(name, "old"))
        assert Path(name).read_text() == "old"
    assert sorted(os.listdir()) == sorted(names + ["log.csv"])
    resource.prlimit(motes.process.pid, resource.RLIMIT_FSIZE,
                     (len(logged) + 50, resource.RLIM_INFINITY))
    assert "log.csv: error: cannot write it" in motes.refuses("step")
    assert Path("log.csv").read_text() == logged
    motes.process.stdin.close()
    assert motes.process.wait(PATIENCE) == 1 and "log.csv: error" in motes.stderr()


def test_a_kill_during_a_save_leaves_the_old_file(live):
    motes = live(DRIFT, "-n", "1M")
    motes.process.stdin.write(f"save {write('old.csv', 'old')}\n".encode())
    motes.process.stdin.close()
    wait_for(lambda: any(path.stat().st_size for path in Path().glob(".motes-*")))
    motes.process.kill()
    assert motes.process.wait() == -signal.SIGKILL and Path("old.csv").read_text() == "old"


def test_a_deep_cloud_is_fitted_inside_a_shallow_box(live):
    corners = [[x, y, z] for x in (0, 9) for y in (0, 9) for z in (0, 9)]
    motes = live("boids", "--load", write_csv("cube.csv", "x,y,z", corners), "--fit", "--set", "bounds=2,1,0.2")
    np.testing.assert_allclose(np.abs(motes.particles()["position"]), 0.18, rtol=1e-5)
