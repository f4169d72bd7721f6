"""A recording is read as untrusted input, and judged like a trace."""
import os
import shutil
from pathlib import Path

import pytest

from harness import load, refusal, save, wgprobe
from recordings import H100, audited, made_up

GPU = load(H100)["device"]
DEVICE = {"device": 0, "backend": "opencl", "name": GPU["name"], "platform": GPU["platform"],
          "units": GPU["reported"]["compute_units"]}
SHAPE = {"shape": 0, "on": 0, "code": "1", "name": "scale", "global": [5120], "local": [256],
         "local_bytes": 0}
KEPT = {"kept": 0, "source": True, "binary": False, "options": "", "offset": [0],
        "memories": [{"bytes": 64, "changed": True}],
        "arguments": [{"memory": 0, "offset": 0, "bytes": 64}]}


def launch(shape=0, start_us=0, time_us=1000):
    return [{"queued": shape},
            {"ran": shape, "queue": 0, "start_ns": start_us * 1000, "time_ns": time_us * 1000}]


def test_is_judged_by_its_own_result_on_any_machine():
    made_up([DEVICE, SHAPE, *launch(), {"copy": 0, "start_ns": 1000000, "time_ns": 500000},
             *launch(start_us=2000), {"queued": 0}, {"later": 1}, '{"ran":0,"queue":0,"sta'])
    Path("run/results").mkdir()
    shutil.copy(H100, "run/results")

    audit = audited()
    (kernel,) = audit["kernels"]
    assert (kernel["verdict"], kernel["groups"], kernel["time_us"]) == \
        ("few_groups", [20, 1, 1], 2000)
    assert (audit["span_us"], audit["idle_us"]) == (3000, 500)
    assert any("1 launch with no valid time" in note for note in audit["notes"])


def test_the_drivers_choice_is_judged_only_where_it_is_told():
    chosen = {key: value for key, value in SHAPE.items() if key != "local"}
    made_up([DEVICE, {**chosen, "chosen_local": [256]}, {**chosen, "shape": 1, "global": [99]},
             *launch(), *launch(1, 2000)])
    assert [kernel["verdict"] for kernel in audited("-r", H100)["kernels"]] == \
        ["few_groups", "unknown"]


def test_kernels_of_one_name_and_other_code_stay_apart():
    made_up([DEVICE, SHAPE, *launch()], [DEVICE, SHAPE, *launch()],
            [DEVICE, {**SHAPE, "code": "2"}, *launch()])
    assert [kernel["launches"] for kernel in audited("-r", H100)["kernels"]] == [2, 1]


def test_another_model_is_left_out_and_named():
    made_up([DEVICE, {**DEVICE, "device": 1, "name": "Other"},
             SHAPE, {**SHAPE, "shape": 1, "on": 1}, *launch(), *launch(1, time_us=9000)])
    audit = audited("-r", H100)
    assert audit["gpu_time_us"] == 1000
    assert any("on Other" in note for note in audit["notes"])


def test_a_result_that_settles_too_little_gives_no_verdict():
    result = load(H100)
    del result["probes"]["saturation"]
    made_up([DEVICE, SHAPE, *launch()])
    (kernel,) = audited("-r", save(result, "busy.json"), "-o", "page.html")["kernels"]
    assert (kernel["verdict"], kernel["groups"]) == ("unknown", [20, 1, 1])


def test_names_stay_text():
    made_up([DEVICE, {**SHAPE, "name": "a\x1b[2Jb"}, *launch()])
    assert "\x1b" not in wgprobe("audit", "run", "-r", H100).stdout


@pytest.mark.parametrize("bad, cause", [
    ({**SHAPE, "shape": 5}, "must be number 1"),
    ({**SHAPE, "shape": 1, "on": 1}, "no earlier line"),
    ({**SHAPE, "shape": 1, "local": [0]}, "whole numbers from 1"),
    ({**SHAPE, "shape": 1, "local": [1, 1]}, "other dimensions"),
    ({**SHAPE, "shape": 1, "global": [1e30]}, "whole numbers"),
    ({"queued": -1}, "whole number"),
    (launch()[1], "never queued"),
    ({**KEPT, "arguments": [{"memory": 0, "offset": 1, "bytes": 64}]}, "outside the kept memory"),
    ({**KEPT, "arguments": [{"memory": 1, "offset": 0, "bytes": 1}]}, "outside the kept memory"),
    ({**KEPT, "arguments": [{"value": "0g"}]}, "hexadecimal"),
    ({**KEPT, "source": "../../secret"}, "no code"),
    ("[1]\n", "not an object"),
    ("x" * (2 << 20) + "\n", "too long"),
], ids=lambda value: value[:20] if isinstance(value, str) else "")
def test_a_bad_line_is_named(bad, cause):
    message = refusal("audit", made_up([DEVICE, SHAPE, bad]), "-r", H100)
    assert "run/process-0/log: line 3" in message and cause in message


def test_what_is_no_recording():
    Path("empty").mkdir()
    assert "no recording" in refusal("audit", "empty")
    assert "version 2" in refusal("audit", made_up(folder="later", version=2))
    assert "no launch" in refusal("audit", made_up([DEVICE, SHAPE]), "-r", H100)
    assert "separately" in refusal("audit", "run", H100)


@pytest.mark.parametrize("replace", [os.mkfifo, lambda path: os.symlink(H100, path)],
                         ids=["pipe", "link"])
@pytest.mark.parametrize("name", ["recording.json", "stopped", "process-0/log"])
def test_links_and_pipes_are_not_opened(name, replace):
    path = Path(made_up([DEVICE, SHAPE, *launch()]), name)
    path.unlink()
    replace(path)
    assert "not a plain file" in refusal("audit", "run", "-r", H100)


def test_the_page_replaces_no_file_of_the_recording():
    made_up([DEVICE, SHAPE, *launch()])
    os.link("run/process-0/log", "page.html")
    wgprobe("audit", "run", "-r", H100, "-o", "page.html", status=2)
