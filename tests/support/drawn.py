"""Small results for the tests of `plot` and `report`, and what their SVG files say."""
from xml.etree import ElementTree

from harness import SOURCE, load, save

SVG = "{http://www.w3.org/2000/svg}"

# Each of these means something to gnuplot, XML, HTML, Markdown or a file system.
AWKWARD = ("a`touch ran`\"b'c\\1 @d_e^f {/x} %s &#x41; \\U+0041 ]]> <script>x</script> "
           "[l](u) *é* | ../queue")


def count(value, reported=None, unit="groups"):
    finding = {"value": value, "kind": "count", "unit": unit, "better": "higher"}
    return finding if reported is None else {**finding, "reported": reported}


def estimate(value, kind="time", unit="us", better="lower"):
    return {"value": value, "kind": kind, "unit": unit, "better": better,
            "low": value * 0.99, "high": value * 1.01}


def probe(findings, series=None, status="ok", reason=None, **parameters):
    return {"status": status, "reason": reason, "seconds": 1, "method_version": 1,
            "parameters": parameters, "findings": findings,
            "series": {name: {"columns": columns.split(), "rows": rows}
                       for name, (columns, rows) in (series or {}).items()}}


def saturation(units=8, reported=8, step_us=50):
    stairs = [[groups] + [step_us * -(-groups // units)] * 4 for groups in range(1, 5 * units)]
    return probe({"compute_units": count(units, reported), "wave_time": estimate(step_us)},
                 {"staircase": ("groups time_us low_us high_us fastest_us", stairs)},
                 group_size=64)


def result(path="card.json", name="Card", label="host", uuid=None, **probes):
    return save({"format": "wgprobe-result", "format_version": 1,
                 "tool": {"version": "0.1.0", "arguments": ["run"]}, "run_id": "1",
                 "host": {"label": label, "os": "Linux", "started": "2026-01-02T03:04:05Z",
                          "environment": {}},
                 "device": {"backend": "opencl", "name": name, "driver": "1.0", "uuid": uuid,
                            "reported": {"compute_units": 8}},
                 "probes": probes or {"saturation": saturation()}}, path)


def two_gpus():
    """Two files: a stored GPU's whole result, as cards that differ only in their read bandwidth."""
    paths = []
    for name, gbps in (("Old GPU", 3000), ("New GPU", 4350)):
        document = load(SOURCE / "results" / "h200-cuda.json")
        document["device"]["name"] = name
        document["probes"]["memory"]["findings"]["read_bandwidth"].update(
            value=gbps, low=gbps - 1, high=gbps + 1)
        paths.append(save(document, f"{gbps}.json"))
    return paths


def svg_part(path, name):
    return ElementTree.parse(path).find(SVG + name).text


def svg_texts(path):
    """What is drawn as text, without the joiners that keep gnuplot from reading codes in it."""
    return ["".join(text.itertext()).strip().replace("\u2060", "")
            for text in ElementTree.parse(path).iter(SVG + "text")]


def svg_text_heights(path):
    """How far down the page each text lies."""
    return {"".join(group.itertext()).strip():
            float(group.get("transform").split(",")[1].split(")")[0])
            for group in ElementTree.parse(path).iter(SVG + "g")
            if group.find(SVG + "text") is not None}
