"""Running the project's programs from tests. CTest sets the VKMINI_ variables."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ["VKMINI_BUILD"])
ALWAYS = 10**9
VKCONST = BUILD / "vkconst"
# Set where the programs are for Windows, and Wine runs them.
EMULATOR = os.environ.get("VKMINI_EMULATOR")
NO_DRIVER = {"VK_DRIVER_FILES": "/nonexistent.json", "VK_ICD_FILENAMES": "/nonexistent.json"}


def words(*flags):
    """Strings are split as a shell would; paths and numbers stay one word."""
    return [w for f in flags for w in (shlex.split(f) if isinstance(f, str) else [str(f)])]


def environment(changes):
    """This process's environment with `changes`; None removes a variable."""
    merged = {**os.environ, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def launch(command, changes):
    """The words and the environment that start a program."""
    argv, env = words(*command), environment(changes)
    if EMULATOR and os.path.exists(f"{argv[0]}.exe"):
        argv = [EMULATOR, f"{argv[0]}.exe", *argv[1:]]
        if "--validate" in argv:  # Wine shows a program no layers, but the host's loader has them
            argv.remove("--validate")
            env["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
    return argv, env


def fault(name, first=1, last=ALWAYS, result=0):
    """The environment that makes faults.cpp strike."""
    # The loader passes over a missing library, and the test would then run with no fault.
    library = (BUILD / "tests" / "libfaults.so").resolve(strict=True)
    return {"LD_PRELOAD": library, "VKMINI_FAULT": f"{name} {first} {last} {result}"}


class Case(unittest.TestCase):
    """Each test works in its own folder, which stays afterwards for a look at what failed."""

    def setUp(self):
        self.folder = BUILD / "test-output" / os.environ["VKMINI_TEST"] / self._testMethodName
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def run_program(self, *command, status=0, env=None, **options):
        """Returns stdout and stderr together, after checking the exit status."""
        options = {"cwd": self.folder, "timeout": 600, "stdout": subprocess.PIPE, **options}
        argv, env = launch(command, env)
        result = subprocess.run(
            argv,
            env=env,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            check=False,
            **options,
        )
        output = (result.stdout or "") + result.stderr
        allowed = status if isinstance(status, tuple) else (status,)
        self.assertIn(result.returncode, allowed, f"{shlex.join(argv)}\n{output}")
        if EMULATOR:
            self.assertNotIn("Validation Error", output)
        return output

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


class ChapterCase(Case):
    chapter = os.environ.get("VKMINI_CHAPTER", "p21-specconst")

    def setUp(self):
        super().setUp()
        self.app = BUILD / self.chapter / "app"
        self.plan = tomllib.loads((ROOT / self.chapter / "chapter.toml").read_text())
        self.picture = self.folder / "out.ppm"

    def render(self, *flags, **options):
        return self.run_program(self.app, "--validate --headless", self.picture, *flags, **options)

    def pixels(self, *flags, **options):
        self.render(*flags, **options)
        return self.picture.read_bytes()

    def check(self, *flags, status=0):
        # -O, because a check that rested on assert would pass anything there.
        script = ROOT / self.chapter / "check.py"
        return self.run_program(
            Path(sys.executable), "-O", script, self.picture, *flags, status=status
        )

    def render_and_check(self, case, status=0):
        """`case` is an entry of chapter.toml."""
        self.render(case.get("both", ""), case.get("app", ""))
        return self.check(case.get("both", ""), case.get("check", ""), status=status)


def code_blocks(page, language):
    """The fenced blocks of a page of the docs."""
    text = (ROOT / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
