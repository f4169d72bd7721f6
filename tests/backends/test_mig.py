"""Nodes with MIG or MPS, as tests/drivers/mig_node.h plays them."""
from pathlib import Path

import jsonschema
import pytest

from bad_drivers import (assert_finished, cuda, finish, listing, opencl_and_cuda, run, start,
                         start_run)
from harness import SOURCE, load


def uuid(byte):
    return "-".join(byte * length for length in (4, 2, 2, 2, 6))


def listed(env):
    """The first byte of each device's UUID, and the notes."""
    devices, notes = listing(env)
    return [device["uuid"][:2] for device in devices], notes


def test_every_instance_and_whole_card_gets_a_result():
    finish(start_run(cuda(mig="2-1"), "split,multi"), 1)
    results = sorted(map(load, Path("wgprobe-results").iterdir()), key=lambda r: r["device"]["id"])

    first = {"card_uuid": uuid("01"), "card_name": "Stand-in", "card_instances": 2}
    third = {"card_uuid": uuid("03"), "card_name": "Stand-in", "card_instances": 1}
    assert [(r["device"]["uuid"], r["device"]["pci"], r["device"].get("mig")) for r in results] == [
        (uuid("11"), "0000:01:00.0", first), (uuid("21"), "0000:01:00.0", first),
        (uuid("02"), "0000:02:00.0", None), (uuid("13"), "0000:03:00.0", third)]

    for result in results:
        jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))
        # The stand-in runs no kernel, so this shows that a worker found the device and launched.
        assert "did not do the work asked of it" in result["probes"]["split"]["reason"]
        assert "no one process can use both" in result["probes"]["multi"]["reason"]


def test_instances_do_not_count_as_cards():
    errors = finish(start_run(cuda(mig="3"), "multi", "--expect-gpus", 2), 1)[1]
    assert "found 1 GPU;" in errors


@pytest.mark.parametrize("mask, expected", [
    (f"MIG-{uuid('21')}", ["21"]),
    (f"MIG-{uuid('21')}, MIG-31313131,GPU-{uuid('02')}", ["21", "31", "02"]),
])
def test_a_mask_of_instances_is_kept_to(mask, expected):
    found, notes = listed({**cuda(mig="3-"), "CUDA_VISIBLE_DEVICES": mask})
    assert found == expected
    assert "MIG" not in notes


def test_instances_that_a_mask_of_numbers_hides_are_named():
    env = {**cuda(mig="3"), "CUDA_VISIBLE_DEVICES": "0"}
    named = f"left out: MIG-{uuid('21')}, MIG-{uuid('31')}."
    found, notes = listed(env)
    assert found == ["11"]
    assert named in notes
    assert named in " ".join(finish(start_run(env, "multi"), 0)[1].split())


def test_opencl_reaches_every_instance_too_and_lists_another_platform_once():
    env = opencl_and_cuda(mig="2", name="Stand-in MIG 1g.5gb", beside_pocl=True,
                          platform="NVIDIA CUDA")
    devices, _ = listing(env)
    assert [device["type"] for device in devices].count("cpu") == 1
    assert [(device["backend"], device["uuid"][:2], device["mig"]["card_uuid"][:2],
             len(device["same_card_as"])) for device in devices if device["type"] == "gpu"] == [
        ("opencl", "11", "01", 1), ("opencl", "21", "01", 1),
        ("cuda", "11", "01", 1), ("cuda", "21", "01", 1)]

    result = run(env, "chain", "-d", "opencl:2")
    assert result["device"]["uuid"] == uuid("21")
    assert_finished(result, "chain")


def test_an_instance_that_a_driver_never_shows_is_named():
    env = opencl_and_cuda(mig="2", name="Stand-in MIG 1g.5gb", uuid_byte=0x11)
    errors = finish(start_run(env, "multi", "-d", "opencl"), 0)[1]
    assert f"MIG-{uuid('21')} is left out" in " ".join(errors.split())


@pytest.mark.parametrize("cards, expected", [("0", []), ("01", ["12"])])
def test_a_card_in_mig_mode_with_no_instance_is_named(cards, expected):
    found, notes = listed(cuda(mig=cards))
    assert found == expected
    assert f"GPU-{uuid('01')} is in MIG mode and has no instance" in notes


def test_without_nvml_an_instance_is_still_marked_as_one():
    (device,), notes = listing(cuda(mig="3", call="nvmlInit_v2", action="fail"))
    assert device["mig"] == {"card_uuid": None, "card_name": None, "card_instances": None}
    assert "did not tell which other instances there are" in notes


def test_whole_cards_do_not_wait_for_nvml():
    assert listed(cuda(cards=2, call="nvmlInit_v2", action="crash"))[0] == ["01", "02"]


def test_an_anonymous_result_does_not_name_the_card():
    result = run(cuda(mig="1"), "multi", "--anonymize")
    assert result["device"]["mig"]["card_uuid"] is None


@pytest.mark.parametrize("reported, recorded", [(1, True), (0, False), (None, None)])
def test_mps_is_recorded_where_the_driver_tells(reported, recorded):
    env = cuda(mps=reported)
    assert run(env, "multi")["device"].get("mps") is recorded
    assert ("through MPS" in finish(start(env, "list"), 0)[0]) == bool(recorded)
