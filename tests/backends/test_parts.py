"""Parts of a card: `run --units`, and the ways in which drivers make sub-devices."""
from pathlib import Path

import jsonschema
import pytest

import bad_drivers
from bad_drivers import finish, start_run
from harness import SOURCE, load

two_cpus = pytest.mark.skipif(bad_drivers.UNITS < 2, reason="a part needs two CPUs")


def refusal(env, *arguments):
    errors = finish(start_run(env, "multi", *arguments), 2)[1]
    assert not Path("wgprobe-results").exists()
    return " ".join(errors.split())


@two_cpus
@pytest.mark.parametrize("partitions", [None, "tiles"])
def test_a_part_is_marked_in_its_result_and_its_name(partitions):
    result = bad_drivers.run(bad_drivers.opencl(partitions=partitions), "multi", "--units", "1")
    jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))
    assert result["device"]["part"] == {"units": 1, "of_units": 2}
    assert result["device"]["reported"]["compute_units"] == 1
    assert "-1-units_" in next(Path("wgprobe-results").iterdir()).name


def test_all_the_units_are_the_whole_card():
    result = bad_drivers.run(bad_drivers.opencl(), "multi", "--units", bad_drivers.UNITS)
    assert "part" not in result["device"]


@pytest.mark.parametrize("settings, arguments, cause", [
    ({"units": 8}, ["--units", "9"], "has only 8 compute units"),
    ({"units": 8, "partitions": "none"}, ["--units", "2"], "makes no sub-devices"),
    ({}, ["--units", "0"], "--units"),
    ({}, ["--units", "1", "--sub-devices", "2"], "exclude each other"),
])
def test_a_part_that_cannot_be_had_is_refused(settings, arguments, cause):
    assert cause in refusal(bad_drivers.opencl(**settings), *arguments)


@two_cpus
@pytest.mark.parametrize("partitions, advised", [(None, True), ("tiles", True), ("none", False)])
def test_sub_devices_are_advised_only_where_the_driver_can_make_them(partitions, advised):
    result = bad_drivers.run(bad_drivers.opencl(partitions=partitions), "multi")
    assert ("--sub-devices" in result["probes"]["multi"]["reason"]) == advised


@pytest.mark.parametrize("units", [2, 4, 6])
def test_a_green_context_has_just_the_units_asked_for(units):
    result = bad_drivers.run(bad_drivers.cuda(), "multi", "--units", units)
    assert result["device"]["part"] == {"units": units, "of_units": 7}


def test_a_green_context_that_would_be_larger_is_refused():
    assert "the next is 4" in refusal(bad_drivers.cuda(), "--units", "3")


def test_a_driver_without_green_contexts_says_what_is_needed():
    assert "CUDA 12.4" in refusal(bad_drivers.cuda("old"), "--units", "2")
