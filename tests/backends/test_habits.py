"""What real drivers are known to do, and what our own surroundings may."""
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import bad_drivers
from bad_drivers import finish, listing, start
from harness import BINARY, SOURCE, findings, load, only_result

RESULT = SOURCE / "results" / "rusticl.json"
VECTOR_ADD = ["sweep", SOURCE / "examples/vector_add.cl", "--kernel", "vector_add", "--quick",
              "--global", "4096",
              *["--arg", "buffer:float:n"] * 3, "--arg", "uint:n"]


def test_a_group_that_fails_only_in_its_event_is_refused_like_any_other():
    env = bad_drivers.opencl(max_group=16, reported_group=64, fails_late=1)
    result = bad_drivers.run(env, "split")
    assert findings(result, "split")["largest_local_size"] == 16


def test_a_sweep_goes_on_past_a_group_that_fails_only_in_its_event():
    env = bad_drivers.opencl(max_group=16, reported_group=64, fails_late=1)
    finish(start(env, *VECTOR_ADD, "-o", "out"), 0)
    assert int(findings(only_result("out"), "sweep")["best_local_4096"]) <= 16


def test_a_device_that_is_too_old_is_passed_over_for_one_that_works():
    env = bad_drivers.opencl(beside_pocl=True, version="OpenCL 1.1 old")
    assert "needs 1.2" in next(d for d in listing(env)[0] if d["type"] == "gpu")["unusable"]
    finish(start(env, *VECTOR_ADD, "-o", "out"), 0)
    assert only_result("out")["device"]["type"] == "cpu"


def test_a_platform_that_is_listed_twice_is_one_gpu():
    copy = shutil.copy(bad_drivers.built("faulty_opencl"), Path("libagain.so").resolve())
    env = bad_drivers.machine([bad_drivers.built("faulty_opencl"), copy],
                              {"driver": bad_drivers.pocl_library(), "gpu": 1})
    assert len(listing(env)[0]) == 2
    errors = finish(bad_drivers.start_run(env, "multi", "--expect-gpus", "2"), 1)[1]
    assert "found 1 GPU;" in errors


def test_a_driver_named_only_in_ocl_icd_filenames_is_found_with_any_loader():
    Path("libsame.so").symlink_to(bad_drivers.built("faulty_opencl"))
    env = bad_drivers.machine([Path.cwd() / "libsame.so"], {"driver": bad_drivers.pocl_library()})
    env["OCL_ICD_FILENAMES"] = f"{bad_drivers.built('faulty_opencl')}:{bad_drivers.pocl_library()}"
    assert sorted(device["platform"] for device in listing(env)[0]) == [
        "Faulty", "Portable Computing Language"]


@pytest.mark.parametrize("extension, status", [("", 0), ("cl_nv_compiler_options", 1)])
def test_nvidias_build_option_goes_only_to_a_driver_that_offers_it(extension, status):
    """The PoCL behind this driver refuses the option, as it does on its CUDA device."""
    env = bad_drivers.opencl(extensions=f"cl_nv_device_attribute_query {extension}")
    errors = finish(start(env, "ids", "--global", "4"), status)[1]
    assert ("-cl-nv-verbose" in errors) == bool(extension)


def test_what_chain_does_to_the_device_does_not_reach_barrier():
    """From chain's first kernel on, each launch runs twice, which only barrier would notice."""
    env = bad_drivers.opencl(kernel="chain_", call=bad_drivers.LAUNCH, action="twice")
    result = bad_drivers.run(env, "chain,barrier,multi")
    assert bad_drivers.struck()
    bad_drivers.assert_finished(result, "chain")
    bad_drivers.assert_finished(result, "barrier")
    assert [entry["probe"] for entry in result["order"]] == ["chain", "barrier", "multi"]


def amd_address(address):
    env = bad_drivers.opencl(extensions="cl_amd_device_attribute_query", amd_address=address)
    return listing(env)[0][0]["pci"]


def test_an_amd_card_is_not_taken_to_be_in_domain_0():
    assert amd_address("fd:1e.6") is None


def test_an_amd_card_gets_its_domain_from_the_system():
    known = [path.name for path in Path("/sys/bus/pci/devices").glob("*")]
    places = [name.split(":", 1)[1] for name in known]
    unique = [name for name, place in zip(known, places) if places.count(place) == 1]
    if not unique:
        pytest.skip("this machine shows no PCI device")
    assert amd_address(unique[0].split(":", 1)[1]) == unique[0]


def test_memory_that_runs_out_at_first_use_is_named():
    env = bad_drivers.opencl(call=bad_drivers.LAUNCH, action="fail", status=-4)
    bad_drivers.assert_failed(bad_drivers.run(env, "chain", status=1), "chain", "memory ran out")


def test_a_driver_that_sets_a_locale_does_not_change_how_numbers_are_written():
    """As in Pashto, the decimal mark has two bytes, which would leave no valid JSON."""
    Path("marks").write_text('LC_NUMERIC\ndecimal_point ",,"\nthousands_sep ""\ngrouping -1\n'
                             "END LC_NUMERIC\n", encoding="ascii")
    subprocess.run(["localedef", "-c", "-i", "./marks", "./xx_XX"], capture_output=True)
    env = {**bad_drivers.opencl(locale="xx_XX"), "LOCPATH": os.getcwd()}
    bad_drivers.assert_finished(bad_drivers.run(env, "chain"), "chain")


@pytest.mark.parametrize("path, redirection", [("/dev/stdout", ">>"), ("/dev/fd/3", "3>>")])
def test_output_to_a_log_that_the_shell_appends_to_keeps_the_log(path, redirection):
    Path("log").write_text("earlier\n", encoding="ascii")
    subprocess.run(["sh", "-c", f'"$0" analyse "$1" -o {path} {redirection} log', BINARY, RESULT],
                   check=True)
    first, rest = Path("log").read_text(encoding="utf-8").split("\n", 1)
    assert first == "earlier"
    assert json.loads(rest)["run_id"] == load(RESULT)["run_id"]


def with_sigchld_ignored(env, *arguments):
    return subprocess.run([BINARY, *arguments], env=env, capture_output=True, encoding="utf-8",
                          preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))


def test_a_crash_is_told_even_if_sigchld_was_ignored():
    done = with_sigchld_ignored(bad_drivers.opencl(call="clGetDeviceIDs", action="abort"), "list")
    assert "crashed" in done.stdout


def test_a_failure_of_gnuplot_is_told_even_if_sigchld_was_ignored():
    Path("gnuplot").write_text("#!/bin/sh\necho '<svg/>'\nexit 3\n", encoding="ascii")
    Path("gnuplot").chmod(0o755)
    env = {**os.environ, "PATH": f"{os.getcwd()}:{os.environ['PATH']}"}
    done = with_sigchld_ignored(env, "plot", RESULT, "-f", "saturation-peak", "-o", "plots")
    assert done.returncode != 0
    assert not list(Path("plots").glob("*.svg"))


@pytest.mark.parametrize("version, gets_marker", [("22.3.6", True), ("25.1.0-devel", False)])
def test_only_early_rusticl_gets_a_marker_before_each_wait(version, gets_marker):
    env = bad_drivers.opencl(platform="rusticl", driver_version=version, action="fail", status=-5,
                             call="clEnqueueMarkerWithWaitList")
    finish(start(env, "ids", "--global", "4"), 1 if gets_marker else 0)
    assert bool(bad_drivers.struck()) == gets_marker
