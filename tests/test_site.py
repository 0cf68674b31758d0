"""The web site, in a browser: on a phone and a desktop, light and dark."""

import os
import re
import shutil
import subprocess
import sys
import unittest
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from browser import Browser, serve
from display import wait_for
from support import BUILD, NO_DRIVER, ROOT, VKCONST, Case


def python_with_mkdocs():
    for python in (sys.executable, "/usr/bin/python3"):
        probe = [python, "-c", "import mkdocs.utils; mkdocs.utils.get_theme_dir('material')"]
        if os.path.exists(python) and not subprocess.run(probe, capture_output=True).returncode:
            return Path(python)
    return None


PYTHON = python_with_mkdocs()

# The start of each such element that has more content than it shows, or that leaves the column.
CUT_OFF = """[...document.querySelectorAll('article :is(%s)')].filter(e =>
    e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right >
        document.querySelector('article').getBoundingClientRect().right + 16
).map(e => (e.textContent || e.alt).trim().slice(0, 60))"""

# The lowest contrast of any text in the article, as WCAG 2 defines it, and that text.
LOWEST_CONTRAST = """(() => {
    const over = (top, below) => {
        const [r, g, b, a = 1] = top.match(/[\\d.]+/g).map(Number);
        return [r, g, b].map((c, i) => c * a + below[i] * (1 - a));
    };
    const ground = e =>
        e ? over(getComputedStyle(e).backgroundColor, ground(e.parentElement)) : [255, 255, 255];
    const linear = c => c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) =>
        0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    return [...document.querySelectorAll('article *:not(.headerlink)')]
        .filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
        .map(e => {
            const below = ground(e);
            const ratio = light(over(getComputedStyle(e).color, below)) / light(below);
            return [Math.max(ratio, 1 / ratio), `${e.className}: ${e.textContent.slice(0, 40)}`];
        }).sort((a, b) => a[0] - b[0])[0];
})()"""


@unittest.skipUnless(PYTHON and shutil.which("chromedriver"), "lacks MkDocs-or-Chromium")
class Site(Case):
    site = BUILD / "test-output/site/built"

    def setUp(self):
        super().setUp()
        if not hasattr(Site, "pages"):
            self.run_program(PYTHON, "-m vkdocs.site", self.site)
            found = sorted(self.site.rglob("index.html"))
            Site.pages = [p.relative_to(self.site).as_posix()[: -len(p.name)] for p in found]
        self.home = serve(self, self.site)
        self.urls = [self.home + page for page in self.pages]

    def every(self, selector, field):
        return self.browser.value(
            f"[...document.querySelectorAll('{selector}')].map(e => e.{field})"
        )

    def test_on_a_desktop_nothing_is_cut_off_or_faint(self):
        self.browser = browser = Browser(self, width=1280)
        for url in self.urls:
            browser.open(url)
            cut = browser.value(CUT_OFF % "pre > code, .md-typeset__scrollwrap, table, img")
            self.assertEqual(cut, [], url)
            still = "<style>* { transition: none !important }</style>"
            browser.value(f"document.body.insertAdjacentHTML('beforeend', '{still}')")
            for scheme in ("slate", "default"):
                self.every(f"input[data-md-color-scheme={scheme}]", "click()")
                self.assertEqual(self.every("body", "dataset.mdColorScheme"), [scheme])
                contrast, text = browser.value(LOWEST_CONTRAST)
                self.assertGreaterEqual(contrast, 4.5, f"{url}, {scheme}, {text}")

    def test_on_a_phone_the_decision_tables_show_every_column(self):
        self.browser = browser = Browser(self, width=390)
        for page in ("", "docs/choosing/", "docs/performance/"):
            browser.open(self.home + page)
            self.assertEqual(browser.value(CUT_OFF % ".md-typeset__scrollwrap, table, img"), [])

    def test_a_search_finds_each_message_of_troubleshooting(self):
        page = (ROOT / "docs/troubleshooting.md").read_text()
        cells = re.findall("^### (.*)", page, re.MULTILINE)
        messages = [m.replace("...", "7") for cell in cells for m in re.findall("`(.*?)`", cell)]
        self.assertGreater(len(messages), 30)
        rings = ROOT / "docs/examples/rings.frag"
        for command, env in (
            ([BUILD / "p21-specconst/app", "--headless"], NO_DRIVER),
            ([BUILD / "p21-specconst/app"], {"DISPLAY": None, "WAYLAND_DISPLAY": None}),
            ([BUILD / "p24-spirv/app", "--headless --mistake padding"], {}),
            ([VKCONST, "render", rings, "--headless --spec FOG=1"], {}),
        ):
            said = self.run_program(*command, env=env, status=(1, 2))
            messages.append(re.search("^error: .*", said, re.MULTILINE)[0])

        self.browser = Browser(self, width=1280)
        for message in messages:
            self.browser.open(f"{self.home}?q={quote(message)}")
            found = wait_for(
                f"results for {message}", lambda: self.every(".md-search-result__item > a", "href")
            )
            self.assertIn("troubleshooting", str(found[:5]), message)

    def test_every_page_and_link(self):
        home, every = self.home, self.every
        self.browser = browser = Browser(self, width=360)
        browser.network()  # the browser's own start page
        targets, links, following = {home + "vkmini.zip"}, set(), {}
        for url in self.urls:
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
        for chapter in chapters:
            self.assertLessEqual({f"{chapter}main.cpp/", f"{chapter}check.py/"}, links)
        for chapter, after in pairwise(chapters):
            self.assertEqual(following[chapter], [after])

        browser.open(chapters[0])
        self.assertIn("layout", every(".highlight .k", "textContent"))  # GLSL
        self.assertIn("constexpr", every(".highlight .k", "textContent"))
        browser.value("document.querySelector('.highlight').scrollIntoView()")  # they come lazily
        wait_for("the copy buttons", lambda: every("[data-clipboard-target]", "title"))

        browser.open(home + "?q=ubershader")
        wait_for(
            "search results", lambda: "p29-stutter" in str(every(".md-search-result a", "href"))
        )
