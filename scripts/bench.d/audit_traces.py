"""Large made-up traces. Their rows are short, which is the hardest case for each gigabyte."""
import gzip
import json
from pathlib import Path
from typing import NamedTuple

from launches import SOURCE

RESULT = SOURCE / "results/h100-cuda.json"
LAUNCHES_PER_BLOCK = 2000


class Format(NamedTuple):
    head: str
    launch: str  # @ stands for the leading digits of its times and ids
    tail: str = ""


PYTORCH = Format(
    '{"traceEvents": [',
    '{"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 1, "tid": 1, '
    '"ts": @%(i)04d0.125, "dur": 4.5, "args": {"External id": 7, "correlation": @%(i)04d}},\n'
    '{"ph": "X", "cat": "kernel", "name": "void kernel_%(kind)d<float>(float*)", "pid": 0, '
    '"tid": 7, "ts": @%(i)04d1.125, "dur": 8.5, "args": {"device": 0, "stream": 7, '
    '"correlation": @%(i)04d, "registers per thread": 32, "shared memory": 0, '
    '"grid": [%(groups)d, 1, 1], "block": [256, 1, 1]}},\n',
    "{}]}")

NCU_ROW = ('"@%(i)04d","7","app","host","kernel_%(kind)d(float*)","1","7","(256, 1, 1)",'
           '"(%(groups)d, 1, 1)","0","9.0","Section",')

FORMATS = {
    "pytorch": PYTORCH,
    "pytorch, gzip": PYTORCH,
    "nsys": Format(
        "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),"
        "DymSMem (MB),Bytes (MB),Throughput (MB/s),SrcMemKd,DstMemKd,Device,Ctx,Strm,Name\n",
        "@%(i)04d0000,8500,@%(i)04d,%(groups)d,1,1,256,1,1,32,0.000,0.049,,,,,"
        'NVIDIA H100 80GB HBM3 (0),1,7,"kernel_%(kind)d(float *)"\n'),
    "ncu": Format(
        "ID,Process ID,Process Name,Host Name,Kernel Name,Context,Stream,Block Size,Grid Size,"
        "Device,CC,Section Name,Metric Name,Metric Unit,Metric Value\n",
        NCU_ROW + '"Duration","ns","8,500"\n' + NCU_ROW + '"Elapsed Cycles","cycle","12,319"\n'),
    "rocprofv3": Format(
        "Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp,LDS_Block_Size,VGPR_Count,"
        "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n",
        '"KERNEL_DISPATCH","Agent 2","kernel_%(kind)d(float*)",@%(i)04d0000,@%(i)04d8500,0,32,'
        "256,1,1,%(groups)d00,1,1\n"),
}


def write(name: str, path: Path, size: float) -> int:
    """Returns the size before packing. Within each block, the launches come in reverse order."""
    head, launch, tail = FORMATS[name]
    block = "".join(launch % {"i": i, "kind": i % 300, "groups": 1 + i}
                    for i in reversed(range(LAUNCHES_PER_BLOCK))).encode()

    with gzip.open(path, "wb", 1) if "gzip" in name else open(path, "wb") as file:
        written = file.write(head.encode())
        for number in range(10000, 100000):
            written += file.write(block.replace(b"@", b"%d" % number))
            if written >= size:
                break
        return written + file.write(tail.encode())


def result_for(name: str, folder: Path) -> Path:
    """rocprofv3's traces get the same measurements under an AMD card's name."""
    if name != "rocprofv3":
        return RESULT
    document = json.loads(RESULT.read_text(encoding="utf-8"))
    document["device"] |= {"backend": "opencl", "name": "gfx942", "platform": "AMD"}
    path = folder / "amd.json"
    path.write_text(json.dumps(document), encoding="utf-8")
    return path
