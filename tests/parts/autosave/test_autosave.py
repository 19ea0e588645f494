"""A window saves itself, and --resume finds it."""

import json
import os
from pathlib import Path

from desktop import Desktop
from harness import DRIFT, Live, run, wait_for, write


def test_windows_save_themselves_and_can_be_resumed():
    assert "no run to resume" in run("--resume", status=1).stderr
    folder = Path(os.environ["XDG_STATE_HOME"], "motes")
    gone = 1 << 23  # Above any process id.
    for age in range(12):
        os.utime(write(folder / f"run_{age}-{gone}.motes", "old"), (99 - age, 99 - age))
    write(folder / f".motes-{gone}-1", "half written")
    with Desktop(320, 200) as desktop:
        killed, closed = (Live(DRIFT, "-n", count, "--size", "64x48", "--paused", headless=False,
                               env=desktop.environment()) for count in (300000, 5))
        try:
            assert "--resume" in killed.stderr()
            killed("set weight 3")
            killed("step 4")
            killed("save right.motes")
            mine = wait_for(lambda: list(folder.glob(f"*-{killed.process.pid}.motes")))[0]
            os.utime(mine, (1, 1))  # The oldest, but its window is open.
            closed("step 7")
            closed.close()
        finally:
            for motes in (killed, closed):
                motes.process.kill()
                motes.process.wait()
    status = json.loads(run("--resume", "--commands", "-", input="status\n").stdout)
    assert (status["count"], status["step"]) == (5, 7)
    assert mine.exists() and 10 <= len(os.listdir(folder)) == len(list(folder.glob("run_*"))) <= 11
    assert not (folder / f"run_11-{gone}.motes").exists()
    os.utime(mine)
    run("--resume", "--save", "resumed.motes")
    assert Path("resumed.motes").read_bytes() == Path("right.motes").read_bytes()
