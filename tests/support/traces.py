"""Made-up launches, written as each profiler writes them, and what `audit` says of them."""
import json
from pathlib import Path
from typing import NamedTuple

from harness import SOURCE, wgprobe

H100 = SOURCE / "results/h100-cuda.json"
MODEL = "NVIDIA H100 80GB HBM3"


class Launch(NamedTuple):
    name: str
    groups: int
    size: int
    time_us: float
    start_us: float | None = None  # by default, 1 us after the launch before
    registers: int = 32
    local_bytes: int = 0


def placed(launches):
    end_us = 999
    for launch in launches:
        start_us = end_us + 1 if launch.start_us is None else launch.start_us
        end_us = start_us + launch.time_us
        yield launch._replace(start_us=start_us)


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")
    return path


def pytorch_events(launches, device=0):
    return [{"ph": "X", "cat": "kernel", "name": each.name, "pid": device, "tid": 7,
             "ts": 4e12 + each.start_us, "dur": each.time_us,
             "args": {"device": device, "stream": 7, "registers per thread": each.registers,
                      "shared memory": each.local_bytes, "blocks per SM": each.groups / 132,
                      "grid": [each.groups, 1, 1], "block": [each.size, 1, 1]}}
            for each in placed(launches)]


def pytorch(launches, path="trace.json", model=MODEL, units=132, more=()):
    host = {"ph": "X", "cat": "cpu_op", "name": "aten::add", "ts": 1, "dur": 9,
            "args": {"Input Dims": [[4, 4], []], "nested": {"grid": [9, 9, 9], "name": "no"}}}
    return write(path, json.dumps({
        "schemaVersion": 1, "traceEvents": [host, *pytorch_events(launches), *more],
        "deviceProperties": [{"id": 0, "name": model, "numSms": units}] if model else []}))


def quoted(*cells):
    return ",".join('"' + str(cell).replace('"', '""') + '"' for cell in cells) + "\n"


def nsys(launches, path="trace.csv"):
    text = ('Generating SQLite file "report.sqlite from report.nsys-rep\n'
            "Processing [report.sqlite] with [cuda_gpu_trace.py]...\n"
            "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),"
            "DymSMem (MB),Bytes (MB),Throughput (MB/s),SrcMemKd,DstMemKd,Device,Ctx,Strm,Name\n"
            f"5,900,1,,,,,,,,,,0.004,4.5,Pageable,Device,{MODEL} (0),1,7,[CUDA memcpy HtoD]\n")
    for each in placed(launches):
        text += (f"{each.start_us * 1000:.0f},{each.time_us * 1000:.0f},2,{each.groups},1,1,"
                 f"{each.size},1,1,{each.registers},0.000,{each.local_bytes / 1e6:.3f},,,,,"
                 f"{MODEL} (0),1,7,{quoted(each.name)}")
    return write(path, text)


NCU_COLUMNS = ("ID", "Process ID", "Kernel Name", "Block Size", "Grid Size", "Device", "CC")
NCU_PREAMBLE = '{"the program": "says, hello}\n==PROF== Disconnected from process 7\n'


def ncu_metrics(launch, more):
    return [("gpu__time_duration.sum", "Duration", "ns", f"{launch.time_us * 1000:,.0f}"),
            ("launch__registers_per_thread", "Registers Per Thread", "register/thread",
             launch.registers),
            ("launch__shared_mem_per_block_static", "Static Shared Memory Per Block", "byte/block",
             0),
            ("launch__shared_mem_per_block_dynamic", "Dynamic Shared Memory Per Block",
             "Kbyte/block", f"{launch.local_bytes / 1000:.2f}"),
            ("launch__sm_count", "# SMs", "SM", 132), *more]


def ncu_cells(number, launch):
    return number, 7, launch.name, f"({launch.size}, 1, 1)", f"({launch.groups}, 1, 1)", 0, "9.0"


def ncu_details(launches, path="trace.csv", more=()):
    text = NCU_PREAMBLE + quoted(*NCU_COLUMNS, "Metric Name", "Metric Unit", "Metric Value", "Rule")
    for number, each in enumerate(launches):
        for _, *metric in ncu_metrics(each, more):
            text += quoted(*ncu_cells(number, each), *metric)
    return write(path, text)


def ncu_raw(launches, path="trace.csv"):
    names, _, units, _ = zip(*ncu_metrics(launches[0], ()))
    text = (NCU_PREAMBLE + quoted(*NCU_COLUMNS, "device__attribute_display_name", *names)
            + quoted(*[""] * (len(NCU_COLUMNS) + 1), *units))
    for number, each in enumerate(launches):
        text += quoted(*ncu_cells(number, each), MODEL, *[m[3] for m in ncu_metrics(each, ())])
    return write(path, text)


def rocprof(launches, path="7_kernel_trace.csv"):
    text = quoted("Kind", "Agent_Id", "Kernel_Name", "Start_Timestamp", "End_Timestamp",
                  "LDS_Block_Size", "VGPR_Count", "Accum_VGPR_Count",
                  *[f"{what}_Size_{axis}" for what in ("Workgroup", "Grid") for axis in "XYZ"])
    for each in placed(launches):
        start_ns = 1550151853000000 + round(each.start_us * 1000)
        text += (f'"KERNEL_DISPATCH","Agent 2",{quoted(each.name)[:-1]},{start_ns},'
                 f"{start_ns + round(each.time_us * 1000)},{each.local_bytes},{each.registers},0,"
                 f"{each.size},1,1,{each.groups * each.size - each.size // 2},1,1\n")
    return write(path, text)


def audit(*traces, result=H100):
    return json.loads(wgprobe("audit", *traces, "--result", result, "--json").stdout)


def by_name(*traces, result=H100):
    return {kernel["name"]: kernel for kernel in audit(*traces, result=result)["kernels"]}


def prose(*arguments, result=H100):
    return " ".join(wgprobe("audit", *arguments, "--result", result).stdout.split())
