"""Records and replays CUDA programs on a real card."""
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import SOURCE, wgprobe
from recordings import lines, record

HERE = Path(__file__).parent

pytestmark = pytest.mark.usefixtures("card")


@pytest.fixture(scope="module", name="program")
def program_fixture(tmp_path_factory, card):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")
    path = tmp_path_factory.mktemp("cuda") / "program"
    subprocess.run(["nvcc", "-arch=native", HERE / "program.cu", "-lcuda", "-o", path], check=True)
    return path


def record_here(*command, **more):
    return record(*command, env=dict(os.environ), **more)


def audited(card, *options):
    """The kernels, with a stored result under this card's name."""
    result = json.loads((SOURCE / "results/h100-cuda.json").read_text(encoding="utf-8"))
    result["device"]["name"] = card["name"]
    result["device"]["reported"]["compute_units"] = card["reported"]["compute_units"]
    Path("result.json").write_text(json.dumps(result), encoding="utf-8")
    done = wgprobe("audit", "run", "--json", "--result", "result.json", *options)
    Path("audit.json").write_text(done.stdout, encoding="utf-8")
    return json.loads(done.stdout)["kernels"]


def swept(kernel):
    (size,) = json.loads(wgprobe("sweep", "run", "--kernel", kernel, "--json",
                                 "--quick").stdout)["sizes"]
    return size


def refusal(kernel):
    return wgprobe("sweep", "run", "--kernel", kernel, "--quick", status=2).stderr


def is_right_in_other_blocks(size):
    return size["checked"] == "reference" and size["timed"] > 1


@pytest.mark.parametrize("kernel", ["scale<2>", "in_struct", "in_table", "in_variable",
                                    "to_variable", "scale<3>", "scale<4>"])
def test_memory_is_found_wherever_its_pointer_is(program, kernel):
    record_here(program, "pointers", options=("--no-probe", "--kernel", kernel))
    assert is_right_in_other_blocks(swept(kernel))


def test_the_hosts_memory_is_not_replayed(program):
    record_here(program, "pointers", options=("--no-probe", "--kernel", "scale"))
    assert "argument 2 points to the host's memory" in refusal("scale<5>")


@pytest.mark.parametrize("kernel, local", [("by_warp", 32), ("by_block", 1024), ("counted", 64)])
def test_a_kernel_that_is_right_in_one_shape_keeps_it(program, kernel, local):
    record_here(program, "verdicts", options=("--no-probe", "--kernel", kernel))
    assert swept(kernel)["best"]["local"][0] == local


@pytest.mark.parametrize("kernel, call", [("add_up", "add_up<<<"),
                                          ("together", "cudaLaunchCooperativeKernel")])
def test_a_grid_stride_loop_gets_more_blocks(program, kernel, call):
    record_here(program, "verdicts", options=("--no-probe", "--kernel", kernel))
    size = swept(kernel)
    assert is_right_in_other_blocks(size) and call in size["best"]["launch"]


def test_shared_memory_and_clusters_are_replayed(program, card):
    record_here(program, "verdicts", options=("--no-probe", "--kernel", "in_clusters"))
    launch = swept("in_clusters")["best"]["launch"]
    assert "65536" in launch and ("clusterDim" in launch) == card["reported"]["clusters"]


def test_a_race_is_not_replayed(program):
    record_here(program, "verdicts", options=("--no-probe", "--kernel", "ticket"))
    assert "does not give the recorded output" in refusal("ticket")


def test_graphs_are_listed(program, card):
    record_here(program, "graphs")
    kernels = {kernel["name"]: kernel for kernel in audited(card, "--sweep", "--quick")}
    assert (kernels["app::scale<2>"]["launches"], kernels["app::scale<3>"]["launches"]) == (4, 3)
    assert kernels["app::scale<2>"]["replay"]["checked"] == "reference"
    assert swept("scale<2>")["best"]["launch"].endswith(", 0, stream>>>(...);")
    assert "only in graphs" in kernels["app::scale<3>"]["replay"]["reason"]


def test_a_replay_empties_the_cache_if_the_program_does(program, card):
    record_here(program, "cold")
    (kernel,) = audited(card, "--sweep", "--quick")
    assert kernel["replay"]["cache"] == "cold"


def test_keeping_a_launch_does_not_print_its_output_early(program):
    record_here(program, "prints")
    assert len(lines("kept")) == 1


def test_the_drivers_api_and_a_crash(program):
    record_here(program, "crash", status=-signal.SIGABRT)
    assert len(lines("ran")) == 1
    size = swept("number")
    assert is_right_in_other_blocks(size) and size["best"]["launch"].startswith("cuLaunchKernel(")


@pytest.mark.parametrize("options, kept", [((), 4), (("--no-data",), 0)])
def test_threads_lose_no_launch(program, options, kept):
    record_here(program, "threads", options=("--no-probe", *options))
    assert [len(lines(kind)) for kind in ("queued", "ran", "kept")] == [200, 200, kept]
    assert len({line["queue"] for line in lines("ran")}) == 4


@pytest.mark.parametrize("framework, kernel", [("triton", "double"), ("cupy", "halve"),
                                               ("torch", "elementwise_kernel")])
def test_frameworks(card, framework, kernel):
    if not importlib.util.find_spec(framework):
        pytest.skip(f"{framework} is not installed")
    record_here(sys.executable, HERE / "frameworks.py", framework)
    assert len(lines("queued")) == len(lines("ran"))
    replays = [found["replay"] for found in audited(card, "--sweep", "--quick")
               if kernel in found["name"]]
    assert any(replay["checked"] == "reference" for replay in replays)
