import os
import pty
import re
import subprocess

import pytest

from drawn import count, estimate, probe, result, saturation
from harness import BINARY, RESULTS, SOURCE, load, refusal, released, save, wgprobe

UUID = "5ca1ab1e-0000-4000-8000-000000000001"


def summary(*arguments):
    return wgprobe("show", "--summary", *arguments).stdout


def rows(text):
    """Each line, cut into its columns."""
    return [re.split(r" {2,}", line.strip()) for line in text.splitlines()]


def prose(text):
    return " ".join(text.split())


def card(path, device=None, **arguments):
    document = load(result(path, **arguments))
    document["device"] |= device or {}
    return save(document, path)


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.stem)
def test_a_real_device_fits_one_screen_and_shows_no_key(path):
    lines = summary(path).splitlines()
    assert 5 < len(lines) <= 36 and max(map(len, lines)) <= 80
    assert not [line for line in lines[2:] if re.search(r"[{}]|^  [a-z]+_[a-z]+", line)]


def test_measured_stands_beside_reported_in_the_devices_own_words():
    cuda = released("h200-cuda")
    assert ["SMs", "132", "driver reports 132"] in rows(summary(cuda))
    assert "66.2 TFLOP/s" in summary(cuda) and "work-" not in summary(cuda)
    assert ["Compute units", "132", "driver reports 132"] in rows(
        summary(cuda, "--vocabulary", "opencl"))
    assert "Compute units" in summary(released("h200-opencl"))


def test_the_note_on_clusters_is_of_the_sizes_that_programs_use():
    assert "Clusters of 4 or 8 blocks fill only 120 of the 132 SMs at once." in wgprobe(
        "show", "--summary", SOURCE / "results" / "h100-cuda.json").stdout


def test_two_backends_of_one_card_stand_side_by_side():
    text = summary(card("a.json", {"backend": "cuda"}, uuid=UUID), result("other.json"),
                   card("b.json", uuid=UUID, saturation=saturation(7)))
    assert ["Chip", "CUDA", "OpenCL", "Reported"] in rows(text)
    assert ["SMs", "8", "7", "8"] in rows(text)
    assert "OpenCL: SMs: 7 measured, but the driver reports 8." in prose(text)
    assert ["Compute units", "8", "driver reports 8"] in rows(text)


def test_a_part_of_a_card_says_so_and_stands_apart_from_the_whole():
    part = card("a.json", {"backend": "cuda", "part": {"units": 8, "of_units": 132}}, uuid=UUID)
    text = summary(part, card("b.json", uuid=UUID))
    assert text.count("Measured on a part of the card: 8 of its 132 SMs.") == 1
    assert text.count("Chip") == 2
    assert "only 8 of its 132 compute units" in prose(wgprobe("show", part).stdout)


def test_what_cannot_be_trusted_is_marked_and_the_gravest_comes_first():
    text = summary(result(
        saturation=probe({"compute_units": {**count(None, 8), "reason": "noise"}},
                         status="inconclusive", reason="noise"),
        chain=probe({"round_trip": estimate(1500)}, warning="the card was busy"),
        barrier=probe({}, status="failed", reason="the driver crashed")))
    assert ["Compute units", "inconclusive", "driver reports 8"] in rows(text)
    assert "1.50 ms (!)" in text
    assert ("The barrier probe failed: the driver crashed. (!) Warning: the card was busy. "
            "The saturation probe was inconclusive: noise.") in prose(text)


def test_one_warning_stands_for_those_of_all_probes():
    text = summary(result(
        saturation=probe({"compute_units": count(8)}, warning="1.1 CPUs were busy"),
        chain=probe({"round_trip": estimate(1500)}, warning="1.2 CPUs were busy")))
    assert text.count("CPUs were busy") == 1
    assert "1.50 ms (!)" in text


def test_a_missing_value_has_its_reason():
    text = summary(result(saturation=probe({"lanes_per_unit": {**count(None), "reason": "noise"}})))
    assert "is inconclusive: noise." in prose(text)


def test_a_peak_has_its_saturation_point_and_a_cost_its_remark():
    text = summary(released("h200-cuda"))
    assert ["Peak FP32 rate", "66.2 TFLOP/s", "saturates at 16,896 threads"] in rows(text)
    assert ["Grid barrier, with atomics", "1.30 µs", "a block per SM"] in rows(text)
    assert "How to launch Use blocks of" in prose(text)


def test_too_many_notes_are_cut_and_counted():
    failures = {f"p{n}": probe({}, status="failed", reason=f"fault {n}") for n in range(50)}
    text = summary(result(name="N" * 500, saturation=saturation(), **failures))
    shown = text.count(" probe failed")
    assert len(text.splitlines()) <= 36 and shown > 10 and f"({shown} of 50;" in text
    assert ["Compute units", "8", "driver reports 8"] in rows(text)


def test_a_run_of_one_probe_shows_all_that_it_found():
    assert "The finding delay is 40 µs." in summary(result(future=probe({"delay": estimate(40)})))


def test_a_bad_file_does_not_hide_the_rest():
    done = wgprobe("show", "--summary", "absent.json", result(), status=2)
    assert "absent.json" in done.stderr and "Compute units" in done.stdout
    assert "needs --summary" in refusal("show", result(), "--vocabulary", "cuda")


def test_run_gives_a_terminal_the_summary_and_a_pipe_the_keys(pocl):
    command = ["run", "-d", pocl, "-p", "multi", "--quick"]
    assert "\nmulti\n  unsupported" in wgprobe(*command).stdout

    reader, terminal = pty.openpty()
    subprocess.run([BINARY, *command], stdout=terminal, check=True, timeout=120)
    shown = os.read(reader, 1 << 16).decode()
    os.close(terminal)
    os.close(reader)
    assert "The multi probe is unsupported here" in shown
