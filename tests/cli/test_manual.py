"""What the build makes from the commands' descriptors, in the programs that read it."""
import os
import pty
import re
import select
import shlex
import shutil
import subprocess

import pytest

from harness import BUILD, SOURCE, commands, wgprobe

MANUAL = BUILD / "cli" / "manual"

# Ctrl-T prints the line between marks, and clears it.
STARTUP = {
    "bash": f"""
        source {shlex.quote(str(MANUAL / "wgprobe"))}
        bind -x '"\\C-t": echo "<<$READLINE_LINE>>"; READLINE_LINE='
    """,
    "zsh": f"""
        fpath=({shlex.quote(str(MANUAL))} $fpath)
        autoload -U compinit; compinit -u -D
        show() {{ zle -I; print -r "<<$BUFFER>>"; BUFFER=; }}
        zle -N show; bindkey -e; bindkey '^T' show
    """,
}


def read_until(terminal, pattern):
    seen = b""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return found


@pytest.fixture(scope="module", params=STARTUP)
def complete(request, tmp_path_factory):
    """Types a line and a tab into a real shell, and returns what the line became."""
    shell = request.param
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")

    home = tmp_path_factory.mktemp(shell)
    (home / f".{shell}rc").write_text(STARTUP[shell] + "PS1=ready:", encoding="utf-8")
    (home / "my results").mkdir()
    (home / "my results" / "card.json").touch()
    (home / "my.txt").touch()

    process, terminal = pty.fork()
    if process == 0:
        os.chdir(home)
        os.execvpe(shell, [shell, "-i"], {
            **os.environ, "HOME": str(home), "ZDOTDIR": str(home), "TERM": "dumb",
            "PATH": f"{BUILD}:{os.environ['PATH']}"})

    def press_tab(line):
        os.write(terminal, f"wgprobe {line}\t\x14".encode())
        return read_until(terminal, rb"(?s)<<wgprobe (.*)>>.*ready:")[1].decode().rstrip(" ,")

    read_until(terminal, b"ready:")
    yield press_tab
    os.close(terminal)
    os.waitpid(process, 0)


@pytest.mark.parametrize("line, added", [
    ("ana", "lyse"),
    ("help sh", "ow"),
    ("run --tho", "rough"),
    ("run --quick -p sat", "uration"),
    ("run --probes=split,sat", "uration"),
    ("run -d al", "l"),
    ("run -o my", "\\ results/"),
    ("run --output=my", "\\ results/"),
    ("run --timeout my", ""),
    ("show my\\ results/c", "ard.json"),
    ("analyse my.txt -o my.", "txt"),
    ("plot --format pn", "g"),
])
def test_completion(complete, line, added):
    assert complete(line) == line + added


def test_completion_asks_for_the_devices(complete, pocl):
    """Only an id that is known is closed with a space."""
    assert complete(f"run -d {pocl}\t--qui") == f"run -d {pocl} --quick"


def test_the_man_page_is_sound_and_holds_all_of_the_help():
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    done = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=1000n",
                           MANUAL / "wgprobe.1"], capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""

    page = " ".join(done.stdout.split())
    for command in commands():
        text = wgprobe(command, "--help").stdout.replace("`", "")
        for part in re.split(r"Usage:|Options:|\n\n", text):
            assert " ".join(part.split()) in page


def test_the_schema_and_the_generated_docs_are_current():
    script = SOURCE / "cli/manual/update_docs.py"
    done = subprocess.run([script, MANUAL / "print-manual", "--check"],
                          capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, ""), (
        "run `ninja -C build update-docs`")


def test_the_readme_shows_the_summary_that_its_result_gives():
    readme = (SOURCE / "README.md").read_text(encoding="utf-8")
    summary = wgprobe("show", "--summary", SOURCE / "results/h200-cuda.json").stdout
    assert f"```\n{summary}```\n" in readme
