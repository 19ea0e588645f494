"""The manual's tables, against the program's own."""

import subprocess
import sys

import pytest

from harness import MOTES, ROOT

PARTS = [path.name for path in (ROOT / "host/parts").iterdir() if path.is_dir()]


@pytest.mark.unsanitized
@pytest.mark.needs(*PARTS)
def test_the_reference_tables_are_up_to_date():
    checked = subprocess.run([sys.executable, "-B", ROOT / "tools/packaging/reference.py", MOTES, "--check"],
                             capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
