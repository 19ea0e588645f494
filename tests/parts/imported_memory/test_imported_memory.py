"""Large buffers can take their memory from CUDA, and a run is the same either way."""

import os
import subprocess
from pathlib import Path

import pytest

from harness import Live, read_csv, run, write

pytestmark = pytest.mark.unsanitized
ALL = {"MOTES_IMPORT_MEMORY": "0"}


@pytest.fixture(scope="module")
def fake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    library = folder / "libcuda.so.1"
    source = Path(__file__).with_name("fake_driver.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    return {"LD_PRELOAD": str(library), "LD_LIBRARY_PATH": str(folder)}


def state_after_a_run(*arguments, **environment):
    motes = Live("boids", "-n", 500, "--size", "32x32", *arguments, env={**os.environ, **environment})
    for line in ("step 3", "count 700", "save a.png", "step 2"):
        motes(line)
    state = motes.state()
    files = [os.readlink(path) for path in Path(f"/proc/{motes.process.pid}/fd").iterdir()]
    motes.close()
    assert not any(name.endswith("calls.txt") for name in files)
    return state


def calls(name):
    rows = [line.split() for line in Path("calls.txt").read_text().splitlines()]
    return [(int(a), int(b)) for call, a, b in rows if call == name]


@pytest.mark.gpu
def test_a_run_is_the_same_with_this_machines_own_cuda_or_with_none():
    assert state_after_a_run(**ALL) == state_after_a_run()


@pytest.mark.gpu
def test_neighbours_are_right_in_imported_memory():
    """On NVIDIA, every count is 0 if the memory is not imported as dedicated."""
    shader = """
    struct Particle { vec3 position; uint found; };
    #pragma motes neighbours radius=1.5 box=24 wrap
    void spawn(inout Particle p) { p.position = vec3(sim.id % 48u, sim.id / 48u % 48u, sim.id / 2304u) - 24.0; }
    void update(inout Particle p) { p.found = 0u; for_each_neighbour(n) p.found++; p.position += 0.37; }
    """
    run(write("n.comp", shader), "-n", 48**3, "--steps", 3, "--save", "out.csv", env={**os.environ, **ALL})
    assert set(read_csv("out.csv")["found"]) == {18}


def test_memory_comes_in_whole_pages_from_the_contexts_card_and_all_goes_back(fake):
    assert state_after_a_run(**fake, **ALL) == state_after_a_run()
    assert len(calls("start")) == 1 and len(calls("create")) > 5
    assert {(size % 2**21, card) for size, card in calls("create")} == {(0, 11)}
    assert len(calls("release")) == len(calls("create")) == len(calls("attach"))
    assert all(size <= dict(calls("import"))[memory] for memory, size in calls("attach"))
    assert sorted(calls("delete")) == calls("memory") == calls("dedicated")


@pytest.mark.parametrize("call", ["start", "uuid", "create", "export", "import", "attach"])
def test_after_any_failure_a_buffer_has_gls_own_memory(fake, call):
    assert state_after_a_run(**fake, **ALL, FAILS=call) == state_after_a_run()
    assert calls(call) and sorted(calls("delete")) == calls("memory")


def test_cuda_is_never_started_for_smaller_buffers_or_without_fast_paths(fake):
    state_after_a_run(**fake)
    state_after_a_run(**fake, MOTES_IMPORT_MEMORY="1G")
    state_after_a_run("--no-fast-paths", **fake, **ALL)
    assert not Path("calls.txt").exists()
