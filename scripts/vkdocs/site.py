"""Builds the web site from the project's own Markdown. Usage: python -m vkdocs.site FOLDER"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def navigation() -> list[object]:
    """Chapters by number, and the other pages in the order of the README's table."""
    posts = sorted(
        ROOT.glob("p[0-9]*/README.md"), key=lambda p: int(p.parent.name[1:].split("-")[0])
    )
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = re.findall(r"^\| \[[^\]]*\]\((docs/[\w-]+\.md|CHANGELOG\.md)\)", readme, re.MULTILINE)
    chapters = [str(post.relative_to(ROOT)) for post in posts]
    return [{"Home": "README.md"}, {"Chapters": chapters}, {"Reference": pages}]


def build_site(site: Path, scratch: Path) -> int:
    # MkDocs wants its pages in a folder of their own, so they are linked into one.
    for pattern in ("*.md", "p[0-9]*/*.md", "p[0-9]*/*.png", "docs/*.md", "docs/**/*.png"):
        for path in ROOT.glob(pattern):
            link = scratch / "pages" / path.relative_to(ROOT)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    settings = {"INHERIT": str(ROOT / "mkdocs.yml"), "docs_dir": "pages", "nav": navigation()}
    (scratch / "mkdocs.yml").write_text(json.dumps(settings), encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", str(site)]
    return subprocess.run(command, cwd=scratch, check=False).returncode


def main() -> None:
    site = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if build_site(site, Path(scratch)) != 0:
            sys.exit("error: MkDocs failed; see above")
    print(f"wrote {site}; to read it, run: python3 -m http.server --bind 127.0.0.1 -d {site}")


main()
