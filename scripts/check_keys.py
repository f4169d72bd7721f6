"""Checks that each JSON key and probe that the source reads by name is also written or declared.

A misspelt key reads as absent, as a key that an older file lacks does, so no run would show it.
Keys are followed through functions that pass them on, and into constant tables.

Usage: check_keys.py [SOURCE_FOLDER]
"""
import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

from check_includes import ALLOWED


class Use(NamedTuple):
    """What a function does with one of its arguments."""
    place: int
    reads: bool
    owner: str  # "parameters", "reported" or "probes"; empty for any other object


class Call(NamedTuple):
    path: Path
    caller: str
    parameters: list[str]  # of the caller
    function: str
    arguments: list[str]


Uses = dict[str, set[Use]]

READERS = "json_get json_text json_number json_expect"
WRITERS = ("json_set json_set_text json_set_number cJSON_AddBoolToObject "
           "cJSON_AddItemToObject cJSON_AddStringToObject")
KNOWN: Uses = {name: {Use(1, True, "")} for name in READERS.split()}
KNOWN |= {name: {Use(1, False, "")} for name in WRITERS.split()}
KNOWN["result_probe"] = {Use(1, True, "probes")}

STRING = r'"(?:\\.|[^"\\])*"'
TOKEN = re.compile(rf"/\*.*?\*/|{STRING}|'(?:\\.|[^'\\])*'|\w+|\S", re.S)
FUNCTION = re.compile(r"^\w[^\n(]*?(\w+)\(([^;{]*?)\)\n\{\n(.*?)^\}", re.S | re.M)


def calls_in(path: Path, text: str) -> Iterator[Call]:
    for caller, declared, body in FUNCTION.findall(text):
        parameters = re.findall(r"(\w+)(?:\[\w*\])?(?:,|$)", declared)
        tokens = [token for token in TOKEN.findall(body) if not token.startswith("/*")]
        unclosed: list[tuple[str, list[int]]] = []
        for at, token in enumerate(tokens):
            if token in ("(", "{"):
                unclosed.append((tokens[at - 1], [at]))
            elif token == "," and unclosed:
                unclosed[-1][1].append(at)
            elif token in (")", "}"):
                function, starts = unclosed.pop()
                arguments = ["".join(tokens[a + 1:b]) for a, b in zip(starts, starts[1:] + [at])]
                yield Call(path, caller, parameters, function, arguments)


def keys_of(call: Call, uses: Uses) -> Iterator[tuple[str, Use]]:
    """Each argument of the call that is a key, with the owner that the first argument names."""
    for use in uses.get(f"{call.path}:{call.function}") or uses.get(call.function, set()):
        owner = re.search(r"(parameters|reported)(:NULL)?$", call.arguments[0])
        if use.place < len(call.arguments):
            yield call.arguments[use.place], use._replace(owner=use.owner or (
                owner[1] if owner else ""))


def follow_keys(calls: list[Call]) -> Uses:
    """Adds the functions that pass an argument on as a key, until there are no more."""
    uses = dict(KNOWN)
    while True:
        found: Uses = {}
        for call in calls:
            for key, use in keys_of(call, uses):
                if key in call.parameters and call.caller not in KNOWN and call.path.stem != "json":
                    for name in call.caller, f"{call.path}:{call.caller}":
                        found.setdefault(name, set()).add(
                            use._replace(place=call.parameters.index(key)))
        if KNOWN | found == uses:
            return uses
        uses = KNOWN | found


def spellings(key: str, text: str) -> list[str]:
    """The literals in a key, or the first of each row of the table that it indexes."""
    name = re.match(r"(\w+)\[", key)
    table = name and re.search(rf"\b{name[1]}(\[\w*\])+ = \{{(.*?)\}};", text, re.S)
    if table:
        return re.findall(r'\{"(\w+)"' if "{" in table[2] else r'"(\w+)"', table[2])
    constant = re.search(rf'\b{re.escape(key)}\[\] = ("\w+");', text)
    return re.findall(r'(?:^|[?:])"(\w+)"', constant[1] if constant else key)


def problems(sources: dict[Path, str]) -> list[str]:
    calls = [call for path, text in sources.items() for call in calls_in(path, text)]
    uses = follow_keys(calls)
    named = [(call.path, spelling, use) for call in calls for key, use in keys_of(call, uses)
             for spelling in spellings(key, sources[call.path])]

    written = {("probes", name) for text in sources.values()
               for name in re.findall(r'const Probe \w+ = \{\s*\.name = "(\w+)"', text)}
    # Some objects have a member for each row of a table, such as a probe's series or kernels.
    written |= {("", name) for text in sources.values()
                for name in re.findall(r'^    \{"(\w+)",(?! KIND_)', text, re.M)}
    # The recording library links no JSON library, and prints its keys.
    written |= {("", name) for path, text in sources.items() if "library" in path.parts
                for name in re.findall(r'(?:\\"|line, ")(\w+)(?:\\":|", )', text)}
    for path, key, use in named:
        if not use.reads:
            written |= {("", key), (use.owner, key)}
            if path.parts[0] == "backends":
                written.add(("reported", key))

    return sorted({f"{path} reads '{key}', which nothing writes to {use.owner or 'any object'}"
                   for path, key, use in named if use.reads and (use.owner, key) not in written})


if __name__ == "__main__":
    root = Path(sys.argv[1] if sys.argv[1:] else ".")
    files = [path for top in ALLOWED for path in (root / top).rglob("*.c")]
    texts = {path.relative_to(root): path.read_text(encoding="utf-8") for path in files}
    sys.exit("\n".join(problems(texts)) or None)
