"""Refreshes the listings, output, figures and pictures in the posts and docs."""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from .blocks import ROOT, DocsError, Page

Stale = Iterator[tuple[Path, Path]]  # a file, and a fresh one to put in its place


def built_chapters(root: Path, build: Path) -> list[Path]:
    chapters = (plan.parent for plan in sorted(root.glob("*/chapter.toml")))
    return [chapter for chapter in chapters if (build / chapter.name / "app").exists()]


def stale_pages(root: Path, build: Path, scratch: Path, keep_samples: bool) -> Stale:
    posts = [plan.with_name("README.md") for plan in sorted(root.glob("*/chapter.toml"))]
    for path in [*root.glob("*.md"), *root.glob("docs/*.md"), *posts]:
        text = Page(path, build, scratch, keep_samples).refreshed()
        if text != path.read_text(encoding="utf-8"):
            (scratch / "page.md").write_text(text, encoding="utf-8")
            yield path, scratch / "page.md"


def picture_commands(
    root: Path, build: Path, keep_samples: bool
) -> Iterator[tuple[Path, list[str]]]:
    for chapter in built_chapters(root, build):
        plan = tomllib.loads((chapter / "chapter.toml").read_text())
        for name, flags in plan["pictures"].items():
            if keep_samples and name in plan.get("samples", []):
                continue
            yield chapter / name, [str(build / chapter.name / "app"), *shlex.split(flags)]
    for shader in root.glob("docs/examples/rings.frag"):
        sweep = "--spec RINGS=0,2,4 --spec SQUARE=true,false --push tint=0.6,0.2,0.1".split()
        yield shader.with_name("sweep.png"), [str(build / "vkconst"), "sweep", str(shader), *sweep]


def stale_pictures(root: Path, build: Path, scratch: Path, keep_samples: bool) -> Stale:
    fresh = scratch / "picture.png"
    for picture, command in picture_commands(root, build, keep_samples):
        # Always on lavapipe, so that the pictures do not change with the author's GPU.
        draw = [*command, "--device", "llvmpipe", "--headless", str(fresh)]
        drawn = subprocess.run(draw, capture_output=True, encoding="utf-8", check=False)
        if drawn.returncode:
            raise DocsError(f"cannot draw {picture}: {drawn.stderr}")
        compare = [str(build / "vkconst"), "compare", str(picture), str(fresh), "--tolerance=2"]
        if subprocess.run(compare, capture_output=True, check=False).returncode:
            yield picture, fresh


def main() -> None:
    parser = argparse.ArgumentParser("scripts/docs", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--root", type=Path, default=ROOT, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    stale = 0
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for find in (stale_pages, stale_pictures):
                for path, fresh in find(
                    flags.root, flags.build.resolve(), Path(scratch), flags.check
                ):
                    stale += 1
                    print("stale:" if flags.check else "refreshed:", path.relative_to(flags.root))
                    if not flags.check:
                        shutil.copyfile(fresh, path)
    except DocsError as error:
        sys.exit(f"error: {error}")
    if stale and flags.check:
        sys.exit("error: run scripts/docs to refresh them")
    print("the docs are up to date")


main()
