"""The saturation probe on PoCL. The machine may be busy, so no time is asserted."""
import os
import subprocess
import time
from pathlib import Path

import jsonschema
import pytest

from harness import BINARY, SOURCE, findings, load, only_result

ATTEMPTS = 3

# Other processes use less than this on a machine that counts as idle.
IDLE_CPUS = 0.1


def others_cpu_seconds(cpus):
    """A running total of the time that these CPUs have given to anything but this test."""
    busy_ticks = 0
    for line in Path("/proc/stat").read_text(encoding="ascii").splitlines():
        name, *ticks = line.split()
        if name in {f"cpu{cpu}" for cpu in cpus}:
            user, nice, system, _idle, _waiting, irq, softirq, steal = map(int, ticks[:8])
            busy_ticks += user + nice + system + irq + softirq + steal
    own = os.times()
    return busy_ticks / os.sysconf("SC_CLK_TCK") - own.children_user - own.children_system


def settled_result(device, cpus):
    """A run on these CPUs that counted them. Only other load, as this test measures it, excuses
    runs that did not."""
    idle_runs = 0
    for attempt in range(ATTEMPTS):
        started, before = time.monotonic(), others_cpu_seconds(cpus)
        subprocess.run(["taskset", "-c", ",".join(map(str, cpus)), BINARY, "run", "-d", device,
                        "-p", "saturation", "--quick", "-o", str(attempt)],
                       check=True, capture_output=True)
        idle_runs += others_cpu_seconds(cpus) - before < IDLE_CPUS * (time.monotonic() - started)

        result = only_result(str(attempt))
        jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))
        probe = result["probes"]["saturation"]
        if probe["status"] == "ok":
            return result
        assert probe["status"] == "inconclusive", probe["reason"]

    if idle_runs < ATTEMPTS:
        pytest.skip("other processes were using the CPUs")
    pytest.fail(f"no count in {ATTEMPTS} runs on an idle machine: {probe['reason']}")


def test_the_count_is_the_usable_cpus(pocl):
    cpus = sorted(os.sched_getaffinity(0))[:2]
    result = settled_result(pocl, cpus)
    allowed = result["probes"]["saturation"]["parameters"]["allowed_cpus"]
    assert findings(result, "saturation")["compute_units"] == allowed <= len(cpus)


def test_a_cpu_mask_is_respected(pocl):
    result = settled_result(pocl, [min(os.sched_getaffinity(0))])
    assert "POCL_AFFINITY" not in result["host"]["environment"]
    assert findings(result, "saturation")["compute_units"] == 1
