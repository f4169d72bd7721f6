"""What the assembly must show. Each check yields a sentence for each fault that it finds."""
import re
from collections.abc import Iterator
from dataclasses import dataclass

from compilers import Kernel, Target

# FMAs of one work-item in one turn of each kernel's loop: what the probes' rates count on.
FMAS_PER_TURN = {"work_fma": 256, "work_fma2": 512, "work_fma4": 1024, "work_fma8": 512,
                 "work_fma16": 512, "work_fmac": 256, "work_chain": 256, "count_cycles": 256}

NEED_LARGE_GROUPS = {"work_fma", "work_chain", "hold_1", "record_placement", "group_barriers"}
CHECKED_KERNELS = {*FMAS_PER_TURN, *NEED_LARGE_GROUPS, "update_ring"}

# Of the loop's FMAs, the share that other vector instructions may add. Intel's compiler copies
# each chain's value twice in every turn.
MAX_OVERHEAD = {"AMD": 0.03, "INTEL": 0.08}

# These kernels have more values than Intel's 128 registers hold, and never set the peak there.
SPILLS_ON_INTEL = {"work_fma8", "work_fma16"}

# What each built-in must become: the chips, by the start of their names, and the pattern.
BUILTIN_INSTRUCTIONS = [
    ("UNIT_ID_AMD", ("gfx9",), r"s_getreg_b32 .*HW_REG_HW_ID, 8,"),
    ("UNIT_ID_AMD", ("gfx942",), r"s_getreg_b32 .*HW_REG_XCC_ID"),
    ("UNIT_ID_AMD", ("gfx1",), r"s_getreg_b32 .*HW_ID1, 10, 4"),
    ("UNIT_ID_AMD", ("gfx12",), r"s_sendmsg_rtn_b32 .*MSG_RTN_GET_SE_AID_ID"),
    ("CYCLES_AMD", ("gfx9", "gfx10"), r"s_memtime"),
    ("CYCLES_AMD", ("gfx12",), r"SHADER_CYCLES_HI"),
    ("CLOCK_AMD", ("gfx9", "gfx10"), r"s_memrealtime"),
    ("CLOCK_AMD", ("gfx11", "gfx12"), r"MSG_RTN_GET_REALTIME"),
    ("CLOCK_AMD_REALTIME", ("gfx9", "gfx10"), r"s_memrealtime"),
    ("UNIT_ID_INTEL_SUBSLICE", ("",), r" sr0\.0"),
    ("UNIT_ID_INTEL_DUAL", ("",), r" sr0\.0"),
    ("UNIT_ID_INTEL_BOTH", ("",), r" sr0\.0"),
    ("CYCLES_INTEL", ("",), r" tm0\.0"),
]

# A fence for the whole device also empties the unit's own cache; one for the group does not.
FENCE_INSTRUCTIONS = {"gfx900": "buffer_wbinvl1", "gfx90a": "buffer_wbinvl1",
                      "gfx942": "buffer_inv sc1", "gfx1030": "buffer_gl1_inv",
                      "gfx1100": "buffer_gl1_inv", "gfx1201": "global_inv scope:SCOPE_DEV"}


@dataclass
class Loop:
    """For one work-item."""
    fmas: float = 0
    dual_issued: int = 0
    others: float = 0


def loops(assembly: str) -> Iterator[list[str]]:
    """The lines from each label to each later line that jumps back to it."""
    lines = [re.split(r";|//", line)[0] for line in assembly.splitlines()]
    labels: dict[str, int] = {}
    for number, line in enumerate(lines):
        if label := re.match(r"([.\w]+):", line):
            labels[label[1]] = number
        elif re.search(r"\b(s_c?branch\w*|s_add_(co_)?u32|jmpi|goto|while)\b", line):
            for name in set(re.findall(r"[.\w]+", line)) & labels.keys():
                yield lines[labels[name]:number]


def count_amd(lines: list[str]) -> Loop:
    loop = Loop()
    for name in re.findall(r"\b(?:v|ds|scratch|buffer|global|flat)_\w+", "\n".join(lines)):
        if re.match(r"v_(dual_|pk_)?(fma|fmac|mad|mac)_f32", name):
            loop.fmas += 2 if name.startswith("v_pk_") else 1
            loop.dual_issued += name.startswith("v_dual_")
        else:
            loop.others += 1
    return loop


def count_intel(lines: list[str], simd_width: int) -> Loop:
    loop = Loop()
    for name, lanes, kind in re.findall(r"([a-z][\w.]*) \((\d+)\|M\d+\)[^:\n]*:?(\w*)",
                                        "\n".join(lines)):
        if name == "mad" and kind == "f":
            loop.fmas += int(lanes) / simd_width
        else:
            loop.others += int(lanes) / simd_width
    return loop


def check_fma_loop(target: Target, name: str, kernel: Kernel) -> Iterator[str]:
    counted = [count_amd(lines) if target.vendor == "AMD" else count_intel(lines, kernel.simd_width)
               for lines in loops(kernel.assembly)]
    loop = max(counted, key=lambda loop: (loop.fmas, -loop.others), default=Loop())
    spills = target.vendor == "INTEL" and name in SPILLS_ON_INTEL

    # The compiler may unroll the loop.
    if loop.fmas == 0 or loop.fmas % FMAS_PER_TURN[name] != 0:
        yield f"{name}: its loop has {loop.fmas:g} FMAs, not {FMAS_PER_TURN[name]}"
    elif loop.others > MAX_OVERHEAD[target.vendor] * loop.fmas and not spills:
        yield f"{name}: its loop has {loop.others:g} other instructions for {loop.fmas:g} FMAs"
    elif name == "work_fmac" and target.chip >= "gfx11" and target.family.startswith("RDNA"):
        if loop.dual_issued < 0.9 * loop.fmas:
            yield f"{name}: only {loop.dual_issued} of its {loop.fmas:g} FMAs are dual-issued"


def check_kernel(target: Target, name: str, kernel: Kernel) -> Iterator[str]:
    if name in FMAS_PER_TURN:
        yield from check_fma_loop(target, name, kernel)
    if target.vendor != "AMD":
        return

    if name in NEED_LARGE_GROUPS and kernel.max_group_size < 1024:
        yield f"{name}: it allows only {kernel.max_group_size} work-items in a group"
    if name == "update_ring" and FENCE_INSTRUCTIONS[target.chip] not in kernel.assembly:
        yield f"{name}: it has no fence for the whole device"


def builtin_patterns(target: Target, macro: str) -> list[str]:
    """None, for a built-in that the chip lacks."""
    return [pattern for name, chips, pattern in BUILTIN_INSTRUCTIONS
            if name == macro and target.chip.startswith(chips)]
