"""Checks that includes point the way that docs/architecture.md says, and form no cycle of folders.

Usage: check_includes.py [SOURCE_FOLDER]
"""
import graphlib
import re
import sys
from pathlib import Path

# What each top folder may include, beside itself.
ALLOWED: dict[str, set[str]] = {
    "core": set(),
    "backends": {"core"},
    "harness": {"core", "backends"},
    "report": {"core"},
    "probes": {"core", "backends", "harness", "report"},
    "tune": {"core", "backends", "harness", "report", "probes"},
    "cli": {"core", "backends", "harness", "report", "probes", "tune"},
}


def includes(root: Path) -> list[tuple[Path, Path]]:
    """Each source file with each of the project's headers that it includes."""
    return [(path.relative_to(root), Path(header))
            for top in ALLOWED for path in sorted((root / top).rglob("*.[ch]"))
            for header in re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.M)]


def problems(pairs: list[tuple[Path, Path]]) -> list[str]:
    found = [f"{path} must not include {header}" for path, header in pairs
             if header.parts[0] not in ALLOWED[path.parts[0]] | {path.parts[0]}]

    folders: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for path, header in pairs:
        if path.parent != header.parent:
            folders.add(str(path.parent), str(header.parent))
    try:
        folders.prepare()
    except graphlib.CycleError as cycle:
        found.append("these folders include each other: " + " <- ".join(cycle.args[1]))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(includes(Path(sys.argv[1] if sys.argv[1:] else ".")))) or None)
