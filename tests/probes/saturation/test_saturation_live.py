"""The saturation probe on PoCL. The machine may be busy, so no time is asserted."""
import os
import subprocess

import jsonschema
import pytest

from harness import BINARY, SOURCE, findings, load, only_result

ATTEMPTS = 3


def settled_result(device, cpus):
    """A run on these CPUs that counted them. Only load from other processes excuses none."""
    for attempt in range(ATTEMPTS):
        subprocess.run(["taskset", "-c", ",".join(map(str, cpus)), BINARY, "run", "-d", device,
                        "-p", "saturation", "--quick", "-o", str(attempt)],
                       check=True, capture_output=True)
        result = only_result(str(attempt))
        jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))
        probe = result["probes"]["saturation"]
        if probe["status"] == "ok":
            return result
        if probe["parameters"]["other_load"] >= 0.25:
            pytest.skip(probe["reason"])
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
