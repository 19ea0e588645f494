"""Files that are saved under numbered names as a run goes on."""

import os
from pathlib import Path

from harness import DRIFT, read_csv, run


def test_a_batch_run_goes_on_to_its_end_without_a_series_that_failed():
    os.makedirs("a/3.vtp")
    done = run(DRIFT, "-n", 16, "--steps", 6, "--save", "a/%d.vtp", "--save", "b/%d.csv",
               "--save", "end.csv", status=1)
    assert "going on without a/3.vtp" in done.stderr
    assert Path("a/series.pvd").read_text().count("<DataSet") == 3
    assert len(os.listdir("b")) == 7 and read_csv("end.csv")["age"][0] == 6
