"""The checks that scripts/vendors makes of the assembly find what they are for."""
import sys

import pytest

from harness import SOURCE

sys.path.insert(0, str(SOURCE / "scripts" / "check_vendors"))
from assembly import check_kernel  # noqa: E402
from compilers import Kernel, Target  # noqa: E402

CDNA = Target("AMD", "gfx942", "CDNA 3")
RDNA = Target("AMD", "gfx1100", "RDNA 3")
XE = Target("INTEL", "acm-g10", "Xe-HPG")

FMA = "v_fma_f32 v0, v0, s1, s1\n"
DUAL = "v_dual_fmac_f32 v0, s1, v9 :: v_dual_fmac_f32 v1, s1, v8\n"
MAD = "mad (8|M0) r4.0<1>:f r5.5<0;0>:f r4.0<1;0>:f r5.5<0>:f\n"


def amd_loop(body, max_group_size=1024):
    return Kernel(f".LBB0_1:\n{body}s_cbranch_scc1 .LBB0_1\n{FMA}", max_group_size=max_group_size)


def intel_loop(body):
    return Kernel(f"_0_023:\n{body}(W) jmpi _0_023\n", simd_width=16)


@pytest.mark.parametrize("target, name, kernel, fault", [
    (CDNA, "work_fma", amd_loop(256 * FMA), None),
    (CDNA, "work_fma", amd_loop(128 * "v_pk_fma_f32 v[0:1], v[0:1], s[0:1], s[0:1]\n"), None),
    (CDNA, "work_fma", amd_loop(255 * FMA), "255 FMAs, not 256"),
    (CDNA, "work_fma", amd_loop(256 * "v_mul_f32 v0, s1, v0\nv_add_f32 v0, s1, v0\n"), "0 FMAs"),
    (CDNA, "work_fma", amd_loop(256 * FMA + 9 * "scratch_load_dword v1, off\n"), "9 other"),
    (CDNA, "work_fma", amd_loop(256 * FMA, max_group_size=256), "only 256 work-items"),
    (CDNA, "update_ring", Kernel("s_waitcnt vmcnt(0)\n"), "no fence"),
    (RDNA, "work_fmac", amd_loop(128 * DUAL), None),
    (RDNA, "work_fmac", amd_loop(256 * FMA), "only 0 of its 256 FMAs are dual-issued"),
    (XE, "work_fma", intel_loop(512 * MAD), None),
    (XE, "work_fma", intel_loop(256 * MAD), "128 FMAs, not 256"),
])
def test_faults_in_the_assembly_are_found(target, name, kernel, fault):
    faults = list(check_kernel(target, name, kernel))
    assert [fault in found for found in faults] == ([True] if fault else [])
