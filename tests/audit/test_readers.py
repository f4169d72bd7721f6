"""Each format of trace, as its profiler writes it and as a spreadsheet saves it again."""
import csv
import gzip
import json
import re
from pathlib import Path

import pytest

import traces
from harness import load, refusal, save
from traces import H100, MODEL, Launch, audit, by_name, write

LAUNCHES = [Launch("void few<float, 2>(float*, int)", 20, 256, 1259.5, local_bytes=49152),
            Launch('say "hi"', 65536, 256, 77.25),
            Launch("void few<float, 2>(float*, int)", 20, 256, 1240.5, local_bytes=49152)]
CSV_WRITERS = [traces.nsys, traces.ncu_details, traces.ncu_raw, traces.rocprof]
WRITERS = [traces.pytorch, *CSV_WRITERS]


def result_for(writer):
    """rocprofv3's launches get the H100's measurements under an AMD card's name."""
    if writer is not traces.rocprof:
        return H100
    document = load(H100)
    document["device"] |= {"backend": "opencl", "name": "gfx942:sramecc+:xnack-",
                           "platform": "AMD Accelerated Parallel Processing"}
    return save(document, "amd.json")


def check(path, writer):
    found = audit(path, result=result_for(writer))
    assert [(k["name"], k["launches"], k["time_us"], k["groups"], k["local"], k["registers"])
            for k in found["kernels"]] == [
        (LAUNCHES[0].name, 2, 2500, [20, 1, 1], [256, 1, 1], 32),
        (LAUNCHES[1].name, 1, 77.25, [65536, 1, 1], [256, 1, 1], 32)]
    assert found["kernels"][0]["local_memory_bytes"] == pytest.approx(49152, abs=500)
    assert found["gpu_time_us"] == 2577.25
    assert found["span_us"] == (None if "ncu" in writer.__name__ else 2579.25)


def refused(path, result=H100):
    return refusal("audit", path, "--result", result)


@pytest.mark.parametrize("writer", WRITERS)
def test_every_format_gives_the_same_launches_plain_or_gzipped(writer):
    path = Path(writer(LAUNCHES))
    check(path, writer)
    Path("packed").write_bytes(gzip.compress(path.read_bytes()))
    check("packed", writer)


def in_german(cell):
    number = re.fullmatch(r"[\d,]+(\.\d+)?", cell)
    return cell.translate(str.maketrans(",.", ".,")) if number else cell


@pytest.mark.parametrize("writer", CSV_WRITERS)
@pytest.mark.parametrize("delimiter, convert", [(";", in_german), ("\t", str), (",", str)])
def test_a_table_that_a_spreadsheet_saved_again_reads_the_same(writer, delimiter, convert):
    lines = Path(writer(LAUNCHES)).read_text(encoding="utf-8").splitlines()
    rows = [next(csv.reader([line])) for line in ["My profile", "", *lines, "", "==PROF== done"]]
    width = max(map(len, rows)) + 1
    with open("saved.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [*map(convert, row), *[""] * (width - len(row))] for row in rows)
    check("saved.csv", writer)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_trace_that_is_cut_short_is_refused(writer):
    whole = Path(writer(LAUNCHES)).read_bytes()
    Path("cut").write_bytes(whole[:-24])
    assert "cut short" in refused("cut")
    Path("cut").write_bytes(gzip.compress(whole)[:-12])
    assert "cut short" in refused("cut")


@pytest.mark.parametrize("content, cause", [
    (b"", "it is empty"),
    (b'{"traceEvents": [{"cat": "cpu_op"}]}', "ProfilerActivity.CUDA"),
    (b'{"format": "wgprobe-result"}', "a result goes after --result"),
    (b'{"traceEvents": [{"cat": kernel}]}', "JSON is broken"),
    (b'{"a": ' + b"[" * 999, "nests over"),
    (b"==WARNING== No kernels were profiled.\n", "the profiler said: ==WARNING== No kernels"),
    (b"Time (%),Total Time (ns),Instances,Name\n100,5,1,k\n", "--report cuda_gpu_trace"),
    (b"Start,Duration,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name\n", "holds no kernel"),
    (b"SQLite format 3\0", "not text"),
    ("Start,Duration".encode("utf-16"), "UTF-16"),
])
def test_a_file_with_no_launches_gets_its_cause(content, cause):
    Path("file").write_bytes(content)
    assert cause in refused("file")


@pytest.mark.parametrize("writer, old, new, cause", [
    (traces.nsys, ",65536,", ",many,", "line 6: GrdX: 'many' is not a number"),
    (traces.nsys, ",65536,", ",0,", "not a whole number from 1"),
    (traces.nsys, "Duration (ns)", "Duration (furlongs)", "no unit of time"),
    (traces.nsys, "\n1000000,", "\n1.0E+06,", "has lost digits"),
    (traces.rocprof, ",1550151854000000,", ",1.55015E+15,", "has lost digits"),
    (traces.ncu_details, '"Duration"', '"Elapsed"', "launch 0 has no duration"),
])
def test_a_damaged_cell_is_named(writer, old, new, cause):
    text = Path(writer(LAUNCHES)).read_text(encoding="utf-8")
    assert old in text
    assert cause in refused(write("damaged.csv", text.replace(old, new)))


def test_units_come_from_the_header_and_a_number_that_reads_two_ways_is_refused():
    header = "Start (s);Duration (ms);GrdX;GrdY;GrdZ;BlkX;BlkY;BlkZ;Name\n"
    found = by_name(write("a.csv", header + "0,5;1,250;1.024;1;1;256;1;1;k\n"))["k"]
    assert (found["time_us"], found["groups"]) == (1250, [1024, 1, 1])
    assert "decimal mark or a thousands separator" in refused(
        write("b.csv", header + "1;1,250;8;1;1;256;1;1;k\n"))


def test_a_further_report_of_nsys_is_passed_over():
    text = Path(traces.nsys(LAUNCHES)).read_text(encoding="utf-8")
    check(write("two.csv", text + "\nProcessing [r.sqlite] with [cuda_api_sum.py]...\n"
                "Time (%),Total Time (ns),Num Calls,Name\n81.2,131,1,cudaMalloc\n"), traces.nsys)


def test_on_rocm_pytorch_has_the_shape_on_the_call():
    def kernel(number, **more):
        return {"cat": "kernel", "name": f"k{number}", "ts": 100 * number, "dur": 50,
                "args": {"device": 2, "correlation": number, "kind": "Dispatch Kernel", **more}}

    def call(number, name, grid):
        return {"cat": "cuda_runtime", "name": name, "ts": 1, "dur": 1,
                "args": {"correlation": number, "grid": [grid, 2, 1], "block": [256, 1, 1]}}

    events = [kernel(1), call(2, "hipExtModuleLaunchKernel", 1024), call(1, "hipLaunchKernel", 3),
              kernel(2, grid=[1024, 2, 1], block=[256, 1, 1]), kernel(3)]
    path = write("rocm.json", json.dumps({"traceEvents": events}))
    found = by_name(path, result=result_for(traces.rocprof))
    assert [found[f"k{n}"]["groups"] for n in (1, 2, 3)] == [[3, 2, 1], [4, 2, 1], None]
    assert (found["k3"]["verdict"], found["k3"]["recoverable_us"]) == ("unknown", None)
    assert "an AMD GPU" in refused(path)


def test_launches_with_no_valid_time_are_left_out_and_counted():
    (lost,) = traces.pytorch_events(LAUNCHES[:1])
    found = audit(traces.pytorch(LAUNCHES, more=[lost | {"ts": 0, "dur": 0}, lost | {"dur": -3}]))
    assert (found["launches"], found["span_us"]) == (3, 2579.25)
    assert "Left out: 2 launches with no valid time in the trace." in found["notes"]


def test_a_result_of_another_model_is_refused_and_both_are_named():
    message = refused(traces.pytorch(LAUNCHES, model="NVIDIA H200"))
    assert MODEL in message and "NVIDIA H200" in message
    assert "114 SMs" in refused(traces.pytorch(LAUNCHES, units=114))
    assert "an AMD GPU" in refused(traces.rocprof(LAUNCHES))
    assert "an NVIDIA GPU with 132 SMs" in refused(traces.ncu_details(LAUNCHES),
                                                   H100.with_name("pocl-2-cores.json"))


def test_a_model_that_the_trace_does_not_name_is_said_to_be_assumed():
    assert audit(traces.pytorch(LAUNCHES))["device_confirmed"]
    found = audit(traces.pytorch(LAUNCHES, model=None))
    assert not found["device_confirmed"] and f"taken to be {MODEL}" in " ".join(found["notes"])


@pytest.mark.parametrize("architecture", ["gfx942", "gfx90a"])
def test_rocprofs_agents_name_the_model(architecture):
    write("7_agent_info.csv", "Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Name,Product_Name\n"
          f"0,0,CPU,48,EPYC,EPYC\n2,2,GPU,132,{architecture},AMD Instinct\n")
    path, result = traces.rocprof(LAUNCHES), result_for(traces.rocprof)
    if architecture == "gfx942":
        assert audit(path, result=result)["device_confirmed"]
    else:
        assert "AMD Instinct (gfx90a)" in refused(path, result)


def test_a_folder_gives_the_result_of_the_traces_model():
    Path("results").mkdir()
    for name in "h100-cuda", "h200-opencl", "h200-cuda":
        Path(f"results/{name}.json").symlink_to(H100.with_name(f"{name}.json"))
    found = audit(traces.pytorch(LAUNCHES, model="NVIDIA H200"), result="results")
    assert found["device"] == "NVIDIA H200" and found["graph_saves_us"] is not None
    assert "none of the 3 results" in refused(traces.rocprof(LAUNCHES), "results")


def test_without_a_result_only_the_traces_own_model_is_probed():
    message = refusal("audit", traces.pytorch(LAUNCHES, model="NVIDIA Z9", units=7))
    assert "NVIDIA Z9 with 7 SMs, and this machine has none" in message


def test_a_row_of_totals_is_no_launch():
    text = Path(traces.rocprof(LAUNCHES)).read_text(encoding="utf-8")
    check(write("sums.csv", text + "Total,,,5,9,0,96,0,768,3,3,9,3,3\n"), traces.rocprof)


def test_past_the_window_of_reordering_a_late_launch_is_refused():
    header = "Start,Duration,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name\n"
    copies = "".join(f"{start}000,9,,,,,,,c\n" for start in range(2, 2**21 + 9))
    kernel = ",500,8,1,1,8,1,1,k\n"
    assert "far out of order" in refused(
        write("long.csv", f"{header}1000{kernel}{copies}1500{kernel}"))
