"""Run by scripts/vendors. It finds the kernels in the meson files, and the vendors' built-ins in
harness/timing/builtins.c, so that new ones need no change here."""
import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import assembly
from compilers import Refused, Target, compile_for

ROOT = Path(__file__).resolve().parents[2]
PRELUDE = (ROOT / "backends/prelude.cl").read_text()

# These get every kernel.
MAIN_TARGETS = [Target("AMD", "gfx900", "GCN"), Target("AMD", "gfx942", "CDNA 3"),
                Target("AMD", "gfx1100", "RDNA 3"), Target("INTEL", "acm-g10", "Xe-HPG")]

# These get the built-ins, and the files that compile differently for them.
MORE_TARGETS = {Target("AMD", "gfx90a", "CDNA 2"): r"device_fence\(",
                Target("AMD", "gfx1030", "RDNA 2"): r"device_fence\(",
                Target("AMD", "gfx1201", "RDNA 4"): r"device_fence\(|work_fma",
                Target("INTEL", "tgllp", "Xe-LP"): r"device_fence\("}

# Options that need a newer OpenCL C.
STANDARDS = {"NON_UNIFORM": "-cl-std=CL2.0"}

READ_BUILTINS = """__kernel void read_builtins(__global ulong *out)
{
    out[0] = read_unit_id();
    out[1] = read_cycles();
    out[2] = read_clock();
}"""


@dataclass(frozen=True)
class Build:
    target: Target
    name: str
    text: str
    options: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()  # that its assembly must match


def kernel_files() -> Iterator[Path]:
    """Kernels that launch kernels are for CUDA alone."""
    for listing in sorted(ROOT.glob("[!.]*/**/meson.build")):
        if listing.relative_to(ROOT).parts[0].startswith("build"):
            continue
        for entry in re.findall(r"\{[^{}]*'file':[^{}]*\}", listing.read_text()):
            if "launches_kernels" not in entry:
                yield listing.parent / re.findall(r"files\('([^']+)'\)", entry)[0]


def builtins_of(target: Target) -> list[tuple[str, str]]:
    """The kind and the macro of each that the chip has."""
    listed = re.findall(rf'\{{BUILTIN_(\w+),\s+VENDOR_{target.vendor},\s+"[^"]*",\s+"-D(\w+)"',
                        (ROOT / "harness/timing/builtins.c").read_text())
    unknown = {macro for _, macro in listed} - {row[0] for row in assembly.BUILTIN_INSTRUCTIONS}
    if unknown or not listed:
        sys.exit(f"assembly.py and builtins.c differ in {target.vendor}'s built-ins: {unknown}")
    return [(kind, macro) for kind, macro in listed if assembly.builtin_patterns(target, macro)]


def option_sets(target: Target, text: str) -> Iterator[tuple[str, ...]]:
    """None, each macro that the file tests, and the best built-ins if it reads any."""
    yield ()
    tested = set(re.findall(r"^#\s*(?:ifdef |(?:el)?if defined\()([A-Z]\w*)", text, re.MULTILINE))
    for macro in sorted(tested - set(re.findall(r"\w+", PRELUDE))):
        yield (f"-D{macro}", *([STANDARDS[macro]] if macro in STANDARDS else []))
    if re.search(r"read_(unit_id|cycles|clock)\(", text):
        yield tuple(f"-D{macro}" for macro in dict(reversed(builtins_of(target))).values())


def builds() -> Iterator[Build]:
    for path in kernel_files():
        text = path.read_text()
        more = [target for target, pattern in MORE_TARGETS.items() if re.search(pattern, text)]
        for target in MAIN_TARGETS + more:
            for options in option_sets(target, text):
                yield Build(target, str(path.relative_to(ROOT)), text, options)

    for target in [*MAIN_TARGETS, *MORE_TARGETS]:
        for _, macro in builtins_of(target):
            yield Build(target, "the built-ins", READ_BUILTINS, (f"-D{macro}",),
                        tuple(assembly.builtin_patterns(target, macro)))


def check(build: Build) -> tuple[set[str], list[str]]:
    """The kernels that it has, and its faults."""
    place = " ".join([f"{build.target.family} ({build.target.chip}):", build.name, *build.options])
    try:
        kernels = compile_for(build.target, f"{PRELUDE}#line 1\n{build.text}",
                              list(build.options), Path(sys.argv[1]))
    except Refused as refusal:
        return set(), [f"{place}: {refusal}"]

    faults = [] if kernels else ["the compiler gave no assembly"]
    for name, kernel in kernels.items():
        faults += assembly.check_kernel(build.target, name, kernel)
        faults += [f"no instruction matches {pattern}" for pattern in build.patterns
                   if not re.search(pattern, kernel.assembly)]
    return set(kernels), [f"{place}: {fault}" for fault in faults]


def main() -> int:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, builds()))

    kernels = set().union(*(names for names, _ in results)) - {"read_builtins"}
    faults = [fault for _, found in results for fault in found]
    faults += [f"there is no kernel {name}" for name in sorted(assembly.CHECKED_KERNELS - kernels)]
    for fault in faults:
        print(fault, file=sys.stderr)

    print(f"{len(kernels)} kernels in {len(results)} builds for AMD's and Intel's GPUs: "
          f"{len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
