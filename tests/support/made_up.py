"""Small invented results, for tests that need values which no run can be made to give."""
from pathlib import Path

from harness import save

EARLIER = "2026-01-01T10:00:00Z"
LATER = "2026-02-01T10:00:00Z"


def count(value):
    return {"value": value, "kind": "count", "unit": "groups", "better": "higher"}


def timing(value, kind="time", unit="us", better="lower", margin=0.01):
    return {"value": value, "kind": kind, "unit": unit, "better": better,
            "low": value * (1 - margin), "high": value * (1 + margin)}


def text(value):
    return {"value": value, "kind": "text", "unit": "", "better": "none"}


def probe(parameters=None, **findings):
    return {"status": "ok", "reason": None, "seconds": 1, "method_version": 1,
            "parameters": parameters or {}, "findings": findings, "series": {}}


def uuid(number):
    return f"5ca1ab1e-0000-4000-8000-{number:012}"


def card(number=0, started=LATER, backend="cuda"):
    return {
        "format": "wgprobe-result",
        "format_version": 1,
        "tool": {"version": "1", "arguments": ["run"]},
        "run_id": f"{started}-{number}",
        "host": {"label": f"node{number}", "os": "Linux", "started": started, "environment": {}},
        "device": {"backend": backend, "id": f"{backend}:0", "name": "Model X", "type": "gpu",
                   "driver": "1.0", "uuid": uuid(number), "pci": "0000:3b:00.0", "reported": {}},
        "probes": {
            "saturation": probe(compute_units=count(132), wave_time=timing(67),
                                peak_gflops=timing(66000, "rate", "GFLOP/s", "higher")),
            "chain": probe(round_trip=timing(9, margin=0.1)),
            "placement": probe(fused_off=text("3, 17")),
        },
    }


def finding(document, name):
    (found,) = [each["findings"][name] for each in document["probes"].values()
                if name in each["findings"]]
    return found


def scale(document, name, factor):
    found = finding(document, name)
    found.update({key: found[key] * factor for key in ("value", "low", "high")})
    return document


def unsettle(document, name):
    finding(document, name).update(value=None, reason="too noisy")
    return document


def save_all(documents, folder):
    Path(folder).mkdir(exist_ok=True)
    first = len(list(Path(folder).iterdir()))
    for number, document in enumerate(documents, first):
        save(document, f"{folder}/{number:03}.json")
    return folder
