"""The benchmark's rows for hooks that write and read particles."""

import subprocess
from pathlib import Path
from typing import Callable, Iterator

from driver import Motes, Row, require

HERE = Path(__file__).resolve().parent


def hooks(scale: Callable[[int], int]) -> Iterator[Row]:
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-I", HERE.parents[1] / "host/include", HERE / "feed.c",
                    "-o", "feed.so"], check=True)
    for count in map(scale, (10_000, 1_000_000, 10_000_000)):
        with Motes("./feed.so", "-n", count) as motes:
            idle = motes.time("", "step", 50)
            for verb in ("write", "read"):
                motes(f"set {verb}s true")
                row = motes.time(f"a hook that {verb}s {count:,} vec3, step", "step", 50)
                require(motes("get moved")["value"] == count and motes.mean("velocity") == 1, "rows were lost")
                row.facts = {"without": idle.median, "more": row.median - idle.median}
                motes(f"set {verb}s false")
                yield row
