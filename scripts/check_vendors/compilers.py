"""Turns OpenCL C into the assembly of AMD's and Intel's GPUs."""
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Target:
    vendor: str  # as harness/timing/builtins.c spells it
    chip: str
    family: str


@dataclass(frozen=True)
class Kernel:
    assembly: str
    simd_width: int = 1  # work-items in an Intel thread; AMD's instructions cover a whole wave
    max_group_size: int = 0  # on AMD


class Refused(Exception):
    """The compiler's own message."""


def run(command: list[str], env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Refused((done.stderr + done.stdout)[:2000])
    return done.stdout


def compile_amd(source: Path, chip: str, options: list[str], libraries: Path) -> dict[str, Kernel]:
    text = run(["clang-22", "-x", "cl", "-cl-std=CL1.2", "--target=amdgcn-amd-amdhsa",
                f"-mcpu={chip}", f"--rocm-device-lib-path={libraries}", "-O3", "-S", "-o", "-",
                *options, str(source)])
    limits = {name: int(limit) for limit, name in
              re.findall(r"\.max_flat_workgroup_size: (\d+)\s+\.name: +(\w+)", text)}
    return {name: Kernel(text.split(f"\n{name}:", 1)[1].split(".amdhsa_kernel", 1)[0],
                         max_group_size=limit) for name, limit in limits.items()}


def compile_intel(source: Path, chip: str, options: list[str]) -> dict[str, Kernel]:
    dump = source.parent / "dump"
    run(["ocloc", "-q", "-file", str(source), "-device", chip, "-options", " ".join(options),
         "-out_dir", str(source.parent)],
        env=os.environ | {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(dump)})

    # A kernel that spills is compiled again, into a file with a longer name.
    kernels = {}
    for path in sorted(dump.glob("*_simd*.asm"), key=lambda path: path.name.count("_")):
        text = path.read_text()
        width = int(re.findall(r"_simd(\d+)", path.name)[0])
        kernels[re.findall(r"//\.kernel (\w+)", text)[0]] = Kernel(text, simd_width=width)
    return kernels


def compile_for(target: Target, text: str, options: list[str],
                libraries: Path) -> dict[str, Kernel]:
    """Each kernel by its name. `libraries` is the folder of AMD's device libraries."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "kernel.cl"
        source.write_text(text)
        if target.vendor == "AMD":
            return compile_amd(source, target.chip, options, libraries)
        return compile_intel(source, target.chip, options)
