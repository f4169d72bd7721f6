"""Help, and what is refused before any work starts."""
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, commands, refusal, wgprobe


def test_help_is_the_same_however_it_is_asked_for():
    overview = wgprobe("--help").stdout
    assert wgprobe("-h").stdout == wgprobe("help").stdout == overview
    assert {"list", "run", "show", "split", "saturation"} <= set(overview.split())
    assert wgprobe("help", "ids").stdout == wgprobe("ids", "--global", "0", "-h").stdout


def test_no_arguments_is_bad_usage_and_shows_the_help():
    done = wgprobe(status=2)
    assert (done.stdout, done.stderr) == ("", wgprobe("--help").stdout)


def test_version():
    assert re.fullmatch(r"wgprobe \d+\.\d+\.\d+\n", wgprobe("--version").stdout)


@pytest.mark.parametrize("command", commands())
def test_each_command_has_help_that_fits_a_terminal_and_points_to_it(command):
    text = wgprobe(command, "--help").stdout
    assert text.startswith(f"Usage: wgprobe {command}")
    assert max(map(len, text.splitlines())) <= 80
    assert refusal(command, "--frob") == (
        f"wgprobe: unknown option '--frob'; see `wgprobe {command} --help`\n")


@pytest.mark.parametrize("arguments, cause, fix", [
    ("analyze", "unknown command 'analyze'", "analyse"),
    ("help frob", "unknown command 'frob'", "wgprobe --help"),
    ("list more", "unexpected argument 'more'", "list --help"),
    ("list --json=yes", "--json takes no value", "list --help"),
    ("list --timeout 0", "--timeout: '0'", "from 0.001 to 86400"),
    ("show", "show needs FILE", "show --help"),
    ("analyse a.json", "analyse needs --output FILE", "analyse --help"),
    ("analyse a.json b.json -o c.json", "unexpected argument 'b.json'", "analyse --help"),
    ("run --qui", "unknown option '--qui'", "run --help"),
    ("run -o", "--output needs a value", "DIR"),
    ("run -o --quick", "--output needs a value", "DIR"),
    ("run -o a --output=b", "--output is given twice", "run --help"),
    ("run --quick --thorough", "exclude each other", "give one"),
    ("run --timeout 5s", "--timeout: '5s'", "a number from"),
    ("run --timeout nan", "--timeout: 'nan'", "a number from"),
    ("run -p split,frob", "unknown probe 'frob'", "choose from split, saturation"),
    ("run -psplit,", "unknown probe ''", "choose from"),
    ("run -d frob", "no device matches 'frob'", "wgprobe list"),
    ("run -d opencl:99", "no device matches 'opencl:99'", "wgprobe list"),
    ("run --sizes 0", "--sizes: '0'", "a whole number from 1"),
    ("run --sizes 8192x8193", "8192x8193 is over the limit", "67108864 work-items"),
    ("run --sizes 1-2000000000", "more than 100000 sizes", "give a step"),
    ("run --sizes 1-60000 --sizes 1-60000", "more than 100000 sizes", "give a step"),
])
def test_a_refusal_names_cause_and_mend_and_writes_nothing(arguments, cause, fix):
    message = refusal(*arguments.split())
    assert cause in message and fix in message
    assert os.listdir() == []


def test_what_the_user_typed_comes_back_as_one_harmless_line():
    message = refusal("run", "-p", "a\nb\x1b[2J%n" + "x" * 100000)
    assert "'a b\ufffd[2J%n" in message and "choose from" in message


@pytest.mark.parametrize("folder, cause", [
    ("file", "Not a directory"),
    ("file/below", "Not a directory"),
    ("", "name is empty"),
])
def test_an_unwritable_folder_is_refused(pocl, folder, cause):
    Path("file").write_text("precious", encoding="utf-8")
    message = refusal("run", "-d", pocl, "-o", folder)
    assert cause in message and "with -o" in message
    assert Path("file").read_text(encoding="utf-8") == "precious"


def test_one_unknown_device_stops_the_run_and_the_known_ones_are_offered(pocl):
    assert f"{pocl} (" in refusal("run", "-d", pocl, "-d", "frob")
    assert os.listdir() == []


def test_list_shows_as_text_what_it_gives_as_json(pocl):
    listing = json.loads(wgprobe("list", "--json").stdout)
    text = " ".join(wgprobe("list").stdout.split())
    (device,) = (device for device in listing["devices"] if device["id"] == pocl)

    assert " ".join(f"{pocl} {device['name']} (cpu)".split()) in text
    assert f"driver {device['driver']}" in text
    assert f"reports {device['reported']['compute_units']} compute units" in text
    assert device["same_card_as"] == []


def test_list_gives_each_backend_a_device_or_a_reason():
    listing = json.loads(wgprobe("list", "--json").stdout)
    assert {entry["backend"] for entry in listing["devices"] + listing["notes"]} == {
        "cuda", "opencl"}


def test_output_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w", encoding="utf-8") as full:
        done = subprocess.run([BINARY, "--help"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2
    assert b"cannot write the output: No space left" in done.stderr
