"""Control over OSC, playing a performance again, and the manual's sweeps."""

import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, MOTES, PATIENCE, ROOT, run, wait_for, write, write_csv


def controller(messages):
    """Sends to the port that motes has announced, on loopback."""
    port = wait_for(lambda: re.search(r"OSC on port (\d+)", messages()))[1]
    return lambda *words: subprocess.run(["oscsend", "127.0.0.1", port, *map(str, words)],
                                         check=True)


def test_osc_changes_values_and_names_no_file(live):
    for name in ("xdg-data/motes/plugins/installed.comp", "here.comp"):
        write(name, DRIFT.read_text())
    motes = live(DRIFT, "-n", 4, "--osc", 0)
    send = controller(motes.stderr)
    port = int(re.search(r"port (\d+)", motes.stderr())[1])
    assert f" 0100007F:{port:04X} " in Path("/proc/net/udp").read_text()

    motes("step 2")
    send("/motes/set/gravity", "fid", 0.5, 2, 3)
    send("/motes/set", "ss", "render.look", "solid")
    send("/motes/resume")
    wait_for(lambda: not motes("status")["paused"])
    assert motes.get("gravity") == [0.5, 2, 3] and motes.get("render.look") == "solid"

    before = motes.state()
    write_csv("in.csv", "x,y,z", [[1, 2, 3]])
    refused = [("/motes/use", "s", "here.comp"), ("/motes/use", "s", "here"),
               ("/motes/load", "s", "in.csv"), ("/motes/save", "s", "out.csv"),
               ("/motes/set", "ss", "Simulation.Load", "in.csv"),
               ("/motes/set/simulation.behaviour", "s", "here.comp"),
               ("/motes/set", "ss", "simulation.load=in.csv", ""),
               ("/motes/set/weight", "f", "nan"), ("/motes/set/wieght", "f", 1)]
    for message in refused:
        send(*message)
    wait_for(lambda: motes.stderr().count("\n") == 1 + len(refused))
    assert motes.state() == before and not os.path.exists("out.csv")

    send("/motes/use", "ss", "installed", "keep")
    wait_for(lambda: motes("status")["behaviour"] == "installed")
    assert motes("status")["step"] == 2
    send("/motes/reset", "f", 1)
    wait_for(lambda: motes("status")["step"] == 0)
    assert "cannot listen for OSC" in run(DRIFT, "--osc", port, status=1).stderr


def test_a_scan_played_from_a_controller_plays_again_the_same(background):
    scan = write_csv("scan.csv", "x,y,z", np.random.default_rng(1).normal(50, 9, (300, 3)))
    start = ("boids", "--load", scan, "--fit")
    process = background(*start, "--paused", "--osc", 0, "--journal", "take.txt",
                         "--log", "log.csv", "--save", "live.motes")
    send = controller(Path("stderr.txt").read_text)
    wait_for(lambda: "until Ctrl-C" in Path("stderr.txt").read_text())
    for message in (["/resume"], ["/set/cohesion_weight", "f", 2.5], ["/set/max_speed", "f", 0.1]):
        send(*message)
        rows = Path("log.csv").read_text().count("\n")
        wait_for(lambda: Path("log.csv").read_text().count("\n") > rows + 3)
    wait_for(lambda: "max_speed" in Path("take.txt").read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 0
    run(*start, "--commands", "take.txt", "--log", "again.csv", "--save", "again.motes")
    assert Path("again.motes").read_bytes() == Path("live.motes").read_bytes()
    assert Path("again.csv").read_text() == Path("log.csv").read_text()


def test_a_journal_holds_what_worked_and_changed_the_run(live):
    write_csv('a "b" #\\.csv', "x,y,z", [[1, 2, 3]])
    load = r'load "a \"b\" #\\.csv"'
    motes = live(DRIFT, "-n", 4, "--journal", "take.txt")
    for line in ("step", "status", "step 2", "set weight x", load, "pointer 1 2 3 down", "step"):
        motes.ask(line)
    motes.close()
    assert [line for line in Path("take.txt").read_text().splitlines() if line[0] != "#"] == [
        "step 3", load, "pointer 1 2 3 down", "step 1"]


def test_a_rewind_to_a_reload_plays_again_the_same(live):
    motes = live(DRIFT, "-n", 4, "--journal", "take.txt", "--save", "live.motes")
    for line in ("step 70", "reload", "step 70"):
        motes(line)
    assert motes("rewind")["step"] == 70
    motes.close()
    run(DRIFT, "-n", 4, "--commands", "take.txt", "--save", "again.motes")
    assert Path("again.motes").read_bytes() == Path("live.motes").read_bytes()


def test_a_save_does_not_replace_the_log(live):
    motes = live(DRIFT, "-n", 4, "--log", "log.csv")
    assert "is being written" in motes.refuses("save ./log.csv")
    motes("step")
    assert [row.split(",")[0] for row in Path("log.csv").read_text().split()] == ["step", "0", "1"]


@pytest.mark.unsanitized
def test_the_sweeps_in_the_manual():
    manual = Path(ROOT, "docs/batch.md").read_text().split("## Sweeps")[1]
    sweep, array = re.findall(r"```sh\n(.*?)```", manual, re.S)
    os.mkdir("bin")
    os.symlink(MOTES, "bin/motes")
    environment = {**os.environ, "PATH": os.path.abspath("bin") + ":" + os.environ["PATH"],
                   "PARALLEL_HOME": os.path.abspath("bin"), "COUNT": "200", "STEPS": "10",
                   "SLURM_ARRAY_TASK_ID": "3"}
    subprocess.run(["bash", "-c", sweep], env=environment, check=True, timeout=PATIENCE)
    logs = {path.name: path.read_text() for path in Path().glob("*.csv")}
    assert len(set(logs.values())) == 6 and all(log.count("\n") == 3 for log in logs.values())
    os.remove("align0.5-seed2.csv")
    subprocess.run(["bash", "-c", array], env=environment, check=True, timeout=PATIENCE)
    assert {path.name: path.read_text() for path in Path().glob("*.csv")} == logs
