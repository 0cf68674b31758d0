"""The posts and docs match the source, the programs and the benchmark's data."""

import os
import re
import shutil
import sys
from pathlib import Path

from support import BUILD, ROOT, Case, code_blocks


class Docs(Case):
    def docs(self, *flags, status=0):
        return self.run_program(
            Path(sys.executable), "-m vkdocs --build", BUILD, *flags, status=status
        )

    def test_nothing_is_stale(self):
        self.assertIn("up to date", self.docs("--check"))

    def test_a_stale_listing_and_picture_are_found_and_refreshed(self):
        chapter = Path(shutil.copytree(ROOT / "p21-specconst", self.folder / "p21-specconst"))
        source = chapter / "main.cpp"
        source.write_text(source.read_text().replace("CELLS = 2", "CELLS = 31"))
        shutil.copy(ROOT / "p22-pushconst" / "picture.png", chapter)

        output = self.docs("--check --root", self.folder, status=1)
        self.assertIn("stale: p21-specconst/README.md", output)
        self.assertIn("stale: p21-specconst/picture.png", output)
        self.docs("--root", self.folder)
        self.assertIn("CELLS = 31", (chapter / "README.md").read_text())
        self.docs("--check --root", self.folder)

    def test_the_commands_on_the_vkconst_page_run(self):
        shutil.copytree(ROOT / "docs/examples", self.folder / "examples")
        script = self.write("page.sh", "".join(code_blocks("docs/vkconst.md", "sh")))
        output = self.run_program("bash -e", script, env={"PATH": f"{BUILD}:{os.environ['PATH']}"})
        self.assertIn("match: 262144 pixels", output)

    def test_links_lead_to_files(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("p[0-9]*/*.md")]:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")
