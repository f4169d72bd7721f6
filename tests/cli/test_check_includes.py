"""scripts/check_includes.py, which scripts/lint runs on the source."""
import subprocess
import sys
from pathlib import Path

import pytest

from harness import SOURCE


@pytest.mark.parametrize("includes, complaint", [
    ({"probes/a/x.c": "report/y.h", "probes/b/x.c": "probes/a/x.h"}, ""),
    ({"report/x.c": "probes/a/x.h"}, "report/x.c must not include probes/a/x.h"),
    ({"probes/a/x.c": "probes/b/x.h", "probes/b/x.c": "probes/a/x.h"}, "include each other"),
])
def test_direction_and_cycles(includes, complaint):
    for name, header in includes.items():
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(f'#include "{header}"\n', encoding="utf-8")

    done = subprocess.run([sys.executable, SOURCE / "scripts/check_includes.py"],
                          capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == bool(complaint)
    assert complaint in done.stderr
