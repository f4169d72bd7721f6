"""A recorded program does what it would do alone. record() compares its output and exit status."""
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BINARY, BUILD, wgprobe
from recordings import (LINKED, OPENED, audited, lines, logs, on_pocl, reasons, record,
                        result_for_recording)


def test_exit_status_input_and_arguments():
    record("sh", "-c", 'cat; echo "$@" >&2; exit 7', "sh", "-o", "--help", input=b"typed",
           status=7)
    assert wgprobe("record", "echo", "-o", "x", "--help", "--").stdout == "-o x --help --\n"


def test_a_program_that_cannot_start():
    assert "cannot start missing" in wgprobe("record", "missing", status=127).stderr
    Path("plain").touch()
    assert "Permission denied" in wgprobe("record", "./plain", status=126).stderr
    assert not Path("wgprobe-recording").exists()


def test_signal_settings_and_open_files_are_inherited():
    def unusual():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

    record("grep", "-E", "^(Sig(Blk|Ign)|Umask)", "/proc/self/status", preexec_fn=unusual)
    record("ls", "/proc/self/fd")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_reaches_the_program(number):
    script = (f"import signal, sys; signal.pthread_sigmask(signal.SIG_BLOCK, [{number}]);"
              f"print(flush=True); sys.exit(signal.sigwait([{number}]) + 40)")
    with subprocess.Popen([BINARY, "record", sys.executable, "-c", script],
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(60) == number + 40


def test_killing_wgprobe_kills_the_program():
    with subprocess.Popen([BINARY, "record", "sh", "-c", "echo; exec sleep 200"],
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        assert process.communicate(timeout=60)[0] == b""


def test_a_crash_leaves_a_recording_that_opens():
    record(LINKED, "plain", "crash", status=-signal.SIGSEGV,
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
    assert audited("--result", result_for_recording())["launches"] == 5


def test_a_handler_may_exit_while_the_library_holds_its_lock():
    record(LINKED, "plain", "exits", status=signal.SIGALRM)
    assert len(lines("ran")) == 5


def test_profiling_and_errors_look_as_they_would_alone():
    record(LINKED, "asks")
    assert len(lines("ran")) == len(lines("queued")) == 3


@pytest.mark.parametrize("program", [LINKED, OPENED], ids=["linked", "opened"])
def test_threads_on_two_devices(program):
    record(program, "threads", env=on_pocl(POCL_DEVICES="pthread pthread"))
    assert len(lines("device")) == 2
    assert len(lines("ran")) == 200
    assert len({line["queue"] for line in lines("ran")}) == 4


def test_child_processes():
    record("sh", "-c", 'cd /; "$0" forks; "$0" plain', LINKED)
    assert sorted(len(lines("ran", log)) for log in logs()) == [1, 5]
    kernels = audited("--result", result_for_recording())["kernels"]
    assert sorted(kernel["launches"] for kernel in kernels) == [1, 1, 4]


@pytest.mark.parametrize("scenario", ["gated", "callback"])
def test_a_launch_is_not_kept_where_waiting_could_hang(scenario):
    record(LINKED, scenario)
    assert "could have hung the program" in reasons()[0]
    assert len(lines("ran")) == 1


def test_a_program_that_closes_all_files():
    record(LINKED, "closes")
    assert Path("own.txt").read_text(encoding="utf-8") == "mine"
    assert len(lines("ran")) == 3


def test_a_full_disk_ends_the_recording_and_not_the_program():
    # PoCL must not have to compile under the limit.
    subprocess.run([LINKED, "costly"], env=on_pocl(), check=True, capture_output=True)
    said = record(LINKED, "limits", "costly", "many")
    assert "could not be written: File too large" in reasons()[0]
    assert "the recording ended before the program did" in said
    assert [path.name for path in logs()[0].parent.glob("0.*")] == []

    audit = audited("--result", result_for_recording())
    assert 9 <= audit["launches"] < 2009
    assert any("ended before the program did" in note for note in audit["notes"])


def test_another_preloaded_library_still_finds_the_next_symbol():
    library = BUILD / "tests/record/libnext_symbol.so"
    record("sh", "-c", f'LD_PRELOAD="$LD_PRELOAD {library}" exec "$0" plain', OPENED)
    assert len(lines("ran")) == 5


def test_a_program_without_a_loader_finds_none_of_our_functions():
    record(sys.executable, "-c",
           "import ctypes; print(hasattr(ctypes.CDLL(None), 'clEnqueueNDRangeKernel'))",
           env=dict(os.environ))
