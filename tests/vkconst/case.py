import json
import re

from support import NO_DRIVER, ROOT, VKCONST, Case, skip_if_left_out

SHADERS = ROOT / "tests" / "shaders"
FAULTS = SHADERS / "faults"


class VkconstCase(Case):
    def setUp(self):
        skip_if_left_out("vkconst")
        super().setUp()

    def vkconst(self, *arguments, **options):
        """Without the lines of progress, which only a slow machine shows."""
        return re.sub(r"(?m)^working: .*\n", "", self.run_program(VKCONST, *arguments, **options))

    def reflect(self, *arguments):
        return json.loads(self.vkconst("reflect --json", *arguments, env=NO_DRIVER))

    def report(self, *arguments, **options):
        """A command's JSON. What else it said is in self.said."""
        with (self.folder / "stdout").open("w+") as stdout:
            self.said = self.vkconst(*arguments, "--json", stdout=stdout, **options)
            stdout.seek(0)
            return json.load(stdout)

    def kernel(self, declarations, body):
        """A compute shader in which `i` is the invocation."""
        return self.write(
            "k.comp",
            f"""#version 460
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            #extension GL_EXT_buffer_reference : require
            layout(local_size_x = 64) in;
            layout(constant_id = 0) const int K = 0;
            {declarations}
            void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}""",
        )

    def verdicts(self, *arguments, **options):
        """What tune says of each variant."""
        return statuses(self.report("tune --validate", *arguments, **options))

    def run_once(self, *arguments, **options):
        return self.vkconst("render --validate --headless out.ppm", *arguments, **options)

    def refusal(self, *arguments):
        """Every command must refuse in the same words, and before it needs a driver."""
        options = {"status": 1, "timeout": 60, "env": NO_DRIVER}
        message = self.vkconst("reflect", *arguments, **options)
        for command in ("header", "render --headless out.ppm", "sweep --spec A=1"):
            self.assertEqual(self.vkconst(command, *arguments, **options), message)
        return message

    def assemble(self, text, name="module.spv"):
        self.write("module.spvasm", text)
        self.run_program("spirv-as --target-env spv1.0 module.spvasm -o", self.folder / name)
        return self.folder / name


def block_of(reflection):
    return reflection["entry_points"][0]["push_constants"]


def rows(items, *keys):
    return [tuple(item[key] for key in keys) for item in items]


def statuses(report):
    return [variant["status"] for variant in report["variants"]]
