#!/usr/bin/env python3
"""Rewrites the parts of the schema and the docs that are made from descriptors.

Usage: update_docs.py PRINT_MANUAL [--check]

With --check it writes nothing, names the files that are stale, and exits with 1 if any is.
"""
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
SCHEMA = SOURCE / "results/schema.json"
LINE_WIDTH = 120

Json = dict[str, Any]


def places(probe: Json) -> tuple[Path, Path]:
    """The probe's folder and its page. One that `run` does not run belongs to tune/."""
    name = probe["name"]
    if (SOURCE / "probes" / name).is_dir():
        return SOURCE / "probes" / name, SOURCE / "docs/probes" / f"{name}.md"
    return SOURCE / "tune" / name, SOURCE / "docs" / f"{name}.md"


def probe_schema(probe: Json) -> Json:
    findings: Json = {}
    for finding in probe["findings"]:
        name = finding["name"]
        group, key = ("patternProperties", f"^{name}") if name[-1] == "_" else ("properties", name)
        findings.setdefault(group, {})[key] = {
            "title": finding["label"].strip(), "description": finding["meaning"],
            "properties": {"kind": {"const": finding["kind"]}}}

    series = {each["name"]: {
        "description": each["meaning"],
        "properties": {"columns": {"items": {"enum": each["columns"].split(",")}}},
    } for each in probe["series"]}

    properties = {"findings": findings, "series": {"properties": series}}
    model = places(probe)[0] / "model.schema.json"
    if model.exists():
        properties["model"] = json.loads(model.read_text(encoding="utf-8"))
    return {"description": probe["question"], "$ref": "#/$defs/probe", "properties": properties}


def json_text(value: Any, indent: str = "") -> str:
    """An object takes one line if it fits or describes one finding or series."""
    line = json.dumps(value, ensure_ascii=False)
    if len(indent + line) <= LINE_WIDTH or not isinstance(value, (dict, list)):
        return line

    inner = indent + "  "
    if isinstance(value, list):
        items = (inner + json_text(each, inner) for each in value)
        return "[\n" + ",\n".join(items) + f"\n{indent}]"
    if "description" in value and set(value.get("properties", ())) in ({"kind"}, {"columns"}):
        return line
    members = (f"{inner}{json.dumps(key)}: {json_text(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def schema_text(probes: list[Json]) -> str:
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    schema["properties"]["probes"]["properties"] = {p["name"]: probe_schema(p) for p in probes}
    return json_text(schema) + "\n"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n"
             for row in [header, *rows]]
    return lines[0] + "|---" * len(header) + "|\n" + "".join(lines[1:])


def alarm_text(finding: Json) -> str:
    """What `compare --check` fails."""
    if finding["better"] == "none" or finding["kind"] == "text" or finding["only_noted"]:
        return "never"
    worse = "lower" if finding["better"] == "higher" else "higher"
    amount = "" if finding["kind"] == "count" else f"{100 * finding['threshold']:g}% "
    return amount + worse + (", on one host" if finding["host_paced"] else "")


def findings_table(probe: Json) -> str:
    return table(["Finding", "Unit", "Meaning", "Alarm if"], [
        [f"`{each['name']}{'SIZE' if each['name'][-1] == '_' else ''}`", each["unit"] or "",
         each["meaning"], alarm_text(each)] for each in probe["findings"]])


def page_text(probe: Json) -> str:
    """The marker is followed by a fresh table. A page must list its findings."""
    path = places(probe)[1]
    text = path.read_text(encoding="utf-8")
    marker = "<!-- generated: findings -->\n"
    if marker not in text:
        print(f"{path} lacks the line {marker.strip()}", file=sys.stderr)
    return re.sub(marker + r"(\|.*\n)*", lambda _: marker + findings_table(probe), text)


def main() -> int:
    def manual(what: str) -> str:
        return subprocess.check_output([sys.argv[1], what], encoding="utf-8")

    probes = json.loads(manual("probes"))
    files = {SCHEMA: schema_text(probes), SOURCE / "docs/commands.md": manual("markdown"),
             **{places(probe)[1]: page_text(probe) for probe in probes}}
    stale = [path for path, text in files.items() if path.read_text(encoding="utf-8") != text]

    checking = "--check" in sys.argv
    for path in stale:
        print("stale:" if checking else "updated", path.relative_to(SOURCE))
        if not checking:
            path.write_text(files[path], encoding="utf-8")
    return 1 if checking and stale else 0


if __name__ == "__main__":
    sys.exit(main())
