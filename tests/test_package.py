"""The installed package, through the commands in docs/using.md."""

import os
import shutil
import tarfile
import tempfile
from pathlib import Path

from support import BUILD, ROOT, VKCONST, Case, code_blocks

# A .deb of a build on other libraries than Debian's would name the wrong dependencies.
ON_DEBIAN = os.environ["VKMINI_VULKAN_INCLUDE"] == "/usr/include" and shutil.which("dpkg-shlibdeps")


class Installed(Case):
    def setUp(self):
        super().setUp()
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = {"HOME": self.home, "CXX": os.environ["VKMINI_CXX"]}
        self.install, self.pack, self.build, self.by_hand = code_blocks("docs/using.md", "sh")
        (self.folder / "build").symlink_to(BUILD)
        shutil.copytree(ROOT / "docs/examples", self.folder / "docs/examples")

    def shell(self, script, **options):
        return self.run_program("bash -e", self.write("step.sh", script), env=self.env, **options)

    def test_a_project_on_a_moved_install(self):
        self.shell(self.install.replace("~/vkmini", "~/first") + "mv ~/first ~/vkmini")
        (self.folder / "build").unlink()
        for path in (self.home / "vkmini").rglob("*"):
            if path.suffix in (".cmake", ".pc", ".hpp"):
                for private in (BUILD / "common", ROOT / "common", self.home):
                    self.assertNotIn(str(private), path.read_text(), path)

        self.shell(self.build + self.by_hand)
        project = self.home / "rings"
        for program in ("build/rings", "build/by-hand", "../vkmini/bin/vkconst"):
            libraries = self.run_program("ldd", program, cwd=project)
            self.assertRegex(libraries, rf"libvkmini\S* => {self.home}/")
        flags = "render rings.frag --spec RINGS=6 --push tint=0.6,0.2,0.1 --size 256x256"
        self.run_program(VKCONST, flags, "--headless right.png", cwd=project)
        for picture in ("rings.png", "by-hand.png"):
            self.run_program(VKCONST, "compare right.png", picture, cwd=project)
        self.edit_the_shader(project)

    def edit_the_shader(self, project):
        shader, include = project / "rings.frag", project / "my look.glsl"
        include.write_text("float extra;")
        text = shader.read_text().replace("vec3 tint;", 'vec3 tint;\n#include "my look.glsl"')
        shader.write_text(text)
        header = project / "build/rings-shader-headers/rings.hpp"
        for member in ("extra", "other"):
            include.write_text(f"float {member};")
            self.shell("cmake --build ~/rings/build")
            self.assertIn(f"float {member};", header.read_text())

        self.shell("ctest --test-dir ~/rings/build")
        shader.write_text(text.replace("vec3(1.0)", "vec3(0.9)"))
        failure = self.shell("ctest --test-dir ~/rings/build --output-on-failure", status=8)
        self.assertIn("VKMINI_ACCEPT=1", failure)
        self.assertTrue((project / "build/shader-tests/square-rings/difference.png").exists())

    def test_the_tarball_and_the_deb(self):
        self.shell(self.pack if ON_DEBIAN else self.pack.strip() + " -G TGZ")
        (tarball,) = self.home.glob("packages/*.tar.gz")
        with tarfile.open(tarball) as archive:
            names = {Path(name).name for name in archive.getnames()}
        self.assertLessEqual({"vkconst", "vkmini.hpp", "vkmini.pc", "vkmini-config.cmake"}, names)
        if ON_DEBIAN:
            (deb,) = self.home.glob("packages/*.deb")
            depends = self.run_program("dpkg-deb --field", deb, "Depends")
            for package in ("libvulkan1", "libglfw3", "libpng16", "libvulkan-dev", "libglm-dev"):
                self.assertIn(package, depends)
