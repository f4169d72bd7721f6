"""scripts/check_keys.py, on small programs and on the source."""
import subprocess
import sys
from pathlib import Path

import pytest

from harness import SOURCE

WRITER = """
const Probe memory_probe = {
    .name = "memory",
};

static void set_limit(cJSON *json, const char *key)
{
    json_set_number(json, key, 1);
}

void describe(cJSON *json, ProbeResult *result)
{
    set_limit(json, "clock_mhz");
    json_set_text(result->parameters, "clock", "host");
}
"""

READER = """
static const char *const KEYS[] = {"clock_mhz", "clock_ghz"};

static double parameter(const ProbeResult *result, const char *name)
{
    return json_number(result->parameters, name);
}

void read(void)
{
    %s;
}
"""


@pytest.mark.parametrize("read, unwritten", [
    ('json_number(device->reported, "clock_mhz")', None),
    ('json_number(device->reported, "architecture")', "architecture"),
    ('json_number(device->reported, KEYS[i])', "clock_ghz"),
    ('parameter(result, "clock")', None),
    ('parameter(result, fast ? "clock" : "clock_mhz")', "clock_mhz"),
    ('json_text(json_get(message, "clock"), "eror")', "eror"),
    ('result_probe(result, "memory")', None),
    ('result_probe(result, "memroy")', "memroy"),
])
def test_a_key_that_nothing_writes_is_named(read, unwritten):
    for name, text in {"backends/write.c": WRITER, "cli/read.c": READER % read}.items():
        Path(name).parent.mkdir()
        Path(name).write_text(text, encoding="utf-8")

    done = subprocess.run([sys.executable, "-B", SOURCE / "scripts/check_keys.py"],
                          capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == bool(unwritten)
    assert [line.split("'")[1] for line in done.stderr.splitlines()] == (
        [unwritten] if unwritten else [])


def test_the_source_reads_only_what_it_writes():
    subprocess.run([sys.executable, "-B", SOURCE / "scripts/check_keys.py", SOURCE], check=True)
