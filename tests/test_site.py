"""The web site, in a browser the width of a phone."""

import os
import shutil
import subprocess
import sys
import unittest
from itertools import pairwise
from pathlib import Path

from browser import Browser, serve
from display import wait_for
from support import ROOT, Case


def python_with_mkdocs():
    for python in (sys.executable, "/usr/bin/python3"):
        probe = [python, "-c", "import mkdocs.utils; mkdocs.utils.get_theme_dir('material')"]
        if os.path.exists(python) and not subprocess.run(probe, capture_output=True).returncode:
            return Path(python)
    return None


PYTHON = python_with_mkdocs()


@unittest.skipUnless(PYTHON and shutil.which("chromedriver"), "needs MkDocs Material and Chromium")
class Site(Case):
    def test_every_page(self):
        self.run_program(PYTHON, "-m vkdocs.site site")
        home = serve(self, self.folder / "site")
        browser = Browser(self, width=360)
        browser.network()  # the browser's own start page

        def every(selector, field):
            return browser.value(
                f"[...document.querySelectorAll('{selector}')].map(e => e.{field})"
            )

        targets, links, following = set(), set(), {}
        for page in sorted((self.folder / "site").rglob("index.html")):
            url = home + page.relative_to(self.folder / "site").as_posix().removesuffix(
                "index.html"
            )
            browser.open(url)
            targets |= {url, *(f"{url}#{name}" for name in every("[id]", "id"))}
            links |= set(every("a[href]", "href"))
            following[url] = every(".md-footer__link--next", "href")
            self.assertNotIn(0, every("img", "naturalWidth"), url)
            self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), 360, url)
        asked, failed = browser.network()
        self.assertGreater(len(asked), 30)
        self.assertEqual({url for url in asked if not url.startswith((home, "data:"))}, set())
        self.assertEqual(failed, set())
        inside = {link.removesuffix("#") for link in links if link.startswith(home)}
        self.assertEqual(inside - targets, set())

        chapters = [f"{home}{path.parent.name}/" for path in sorted(ROOT.glob("p[0-9]*/README.md"))]
        for chapter, after in pairwise(chapters):
            self.assertEqual(following[chapter], [after])

        browser.open(chapters[0])
        self.assertIn("layout", every(".highlight .k", "textContent"))  # GLSL
        self.assertIn("constexpr", every(".highlight .k", "textContent"))
        browser.value("document.querySelector('.highlight').scrollIntoView()")  # they come lazily
        wait_for("the copy buttons", lambda: every("[data-clipboard-target]", "title"))
        for scheme in ("slate", "default"):
            every(f"input[data-md-color-scheme={scheme}]", "click()")
            self.assertEqual(every("body", "dataset.mdColorScheme"), [scheme])

        browser.open(home + "?q=ubershader")
        wait_for(
            "search results", lambda: "p29-stutter" in str(every(".md-search-result a", "href"))
        )
