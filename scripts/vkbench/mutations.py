"""How many one-operator changes `vkconst check` misses, and how many shaders it cannot prove.

Usage: PYTHONPATH=scripts python3 -m vkbench.mutations VKCONST FOLDER...
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

MUTANTS_OF_EACH = 3
SWAPS = {"+": "-", "-": "+", "*": "/", "/": "*"}
# Comments and directives are matched first, so that no operator is found inside them.
TOKEN = re.compile(r"//.*|/\*[\s\S]*?\*/|#.*|\d[eE][-+]\d|(?<=[\w)\]]) ?([-+*/])(?![-+/*])")


def optimized(source: str, scratch: Path) -> bytes | None:
    file = scratch / "one.frag"
    file.write_text(source, encoding="utf-8")
    command = ["glslc", "-O", "--target-env=vulkan1.3", str(file), "-o", "-"]
    done = subprocess.run(command, capture_output=True, check=False)
    return done.stdout if done.returncode == 0 else None


def mutants_of(source: str, scratch: Path) -> Iterator[str]:
    """Those that compile, and to other code: a change in dead code is no fault."""
    original = optimized(source, scratch)
    places = [match.start(1) for match in TOKEN.finditer(source) if match[1]]
    random.Random(source).shuffle(places)
    found = 0
    for at in places[: 3 * MUTANTS_OF_EACH]:
        mutant = source[:at] + SWAPS[source[at]] + source[at + 1 :]
        if found < MUTANTS_OF_EACH and optimized(mutant, scratch) not in (None, original):
            found += 1
            yield mutant


def check(vkconst: str, folder: Path, *flags: str) -> dict[str, str]:
    command = [vkconst, "check", str(folder), "--json", f"--differences={folder}/out", *flags]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return {job["name"]: job["status"] for job in report["jobs"]}


def measure(vkconst: str, files: list[Path], scratch: Path) -> None:
    originals, changed = scratch / "originals", scratch / "changed"
    originals.mkdir()
    (changed / "expected").mkdir(parents=True)
    for number, text in enumerate(sorted({file.read_bytes() for file in files})):
        (originals / f"{number}.frag").write_bytes(text)
    statuses = check(vkconst, originals, "--accept")
    for name in (name for name, status in statuses.items() if status == "ok"):
        source = (originals / name).read_text(encoding="utf-8", errors="replace")
        for number, mutant in enumerate(mutants_of(source, scratch)):
            (changed / f"{number}-{name}").write_text(mutant, encoding="utf-8")
            for stored in (originals / "expected").glob(f"{name}.*"):
                shutil.copy(stored, changed / "expected" / f"{number}-{stored.name}")
    verdicts = list(check(vkconst, changed).values())
    ran = [status for status in statuses.values() if status in ("ok", "unproven")]
    print(f"{len(ran)} of {len(statuses)} fragment shaders compile and run by themselves")
    print(f"unproven: {ran.count('unproven')} of {len(ran)}")
    print(f"changes that pass: {verdicts.count('ok')} of {len(verdicts)}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    files = [file for folder in sys.argv[2:] for file in Path(folder).rglob("*.frag")]
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1], files, Path(scratch))


if __name__ == "__main__":
    main()
