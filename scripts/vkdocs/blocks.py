"""Fills the parts of a page between `<!-- KIND: ARGUMENT -->` and `<!-- end -->`."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import textwrap
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from vkbench.results import Results, markdown_table

ROOT = Path(__file__).resolve().parents[2]
MACHINES = {"GPU": "gpu.json", "Lavapipe": "lavapipe.json"}

_BLOCK = re.compile(r"^(<!-- (\w+): ([^\n]*) -->\n).*?^(<!-- end -->)", re.MULTILINE | re.DOTALL)
_LANGUAGES = {".cpp": "cpp", ".hpp": "cpp", ".txt": "cmake", ".py": "python"}
_MARK = re.compile(r"^\s*// \[/?[\w-]+\]\n", re.MULTILINE)


class DocsError(Exception):
    """A page asks for something that does not exist."""


def load_machines() -> dict[str, Results]:
    return {name: Results.load(ROOT / "docs" / "figures" / file) for name, file in MACHINES.items()}


@dataclass
class Page:
    path: Path
    build: Path
    scratch: Path
    # A sample is output that differs between compiler versions: refreshed, but never stale.
    keep_samples: bool

    def refreshed(self) -> str:
        fillers: dict[str, Callable[[str], str]] = {
            "listing": self.listing,
            "output": self.output,
            "sample": self.output,
            "figures": self.figures,
            "gpu": partial(self.figures, machines=["GPU"]),
            "method": self.method,
            "machines": self.machines,
        }

        def fill(block: re.Match[str]) -> str:
            if block[2] == "sample" and self.keep_samples:
                return block[0]
            try:
                return f"{block[1]}\n{fillers[block[2]](block[3])}\n\n{block[4]}"
            except (KeyError, OSError) as error:
                raise DocsError(f"{self.path}: {block[1].strip()}: cannot find {error}") from error

        return _BLOCK.sub(fill, self.path.read_text(encoding="utf-8"))

    def listing(self, argument: str) -> str:
        """FILE#REGION, where the source has `// [REGION]` and `// [/REGION]`; or a whole FILE."""
        file, _, region = argument.partition("#")
        source = (self.path.parent / file).read_text(encoding="utf-8")
        language = _LANGUAGES.get(Path(file).suffix, "glsl")
        if region:
            found = re.search(rf"// \[{region}\]\n(.*?)\n *// \[/{region}\]", source, re.DOTALL)
            if not found:
                raise KeyError(region)
            before = source[: found.start()]
            if before.rfind('R"(') > before.rfind('\n)"'):
                language = "glsl"
            source = found[1]
        return f"```{language}\n{textwrap.dedent(_MARK.sub('', source)).rstrip()}\n```"

    def output(self, argument: str) -> str:
        """What a command prints, or the part of it that matches the pattern after ` | `."""
        command, _, pattern = argument.partition(" | ")
        program, *flags = shlex.split(command)
        if program == "./app":
            argv = [str(self.build / self.path.parent.name / "app"), *flags, "--device", "llvmpipe"]
        else:
            argv = [str(self.build / program), *flags]
        result = subprocess.run(
            argv,
            cwd=self.scratch if program == "./app" else self.path.parent,
            env={**os.environ, "XDG_CACHE_HOME": str(self.scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        text = re.sub(
            r"^(device: .*, driver|wrote|working:) .*\n", "", result.stdout, flags=re.MULTILINE
        )
        if pattern:
            found = re.search(pattern, text, re.DOTALL)
            if not found:
                raise KeyError(f"{pattern} in {text}")
            text = found[0]
        return f"```console\n$ {command}\n{text.rstrip()}\n```"

    @staticmethod
    def figures(argument: str, machines: Collection[str] = MACHINES) -> str:
        """SECTION, or SECTION | LABEL | LABEL for some of its rows."""
        name, *labels = argument.split(" | ")
        columns = {
            m: r.sections[name]
            for m, r in load_machines().items()
            if name in r.sections and m in machines
        }
        if not columns:
            raise KeyError(name)
        return markdown_table(columns, labels)

    @staticmethod
    def method(name: str) -> str:
        methods = [r.sections[name].method for r in load_machines().values() if name in r.sections]
        if not methods:
            raise KeyError(name)
        return textwrap.fill(methods[0], 100, break_on_hyphens=False)

    @staticmethod
    def machines(_: str) -> str:
        rows = ["| Column | Device | Processor | Command | Date |", "|---|---|---|---|---|"]
        for name, r in load_machines().items():
            rows.append(f"| {name} | {r.device} | {r.processor} | `{r.command}` | {r.date} |")
        return "\n".join(rows)
