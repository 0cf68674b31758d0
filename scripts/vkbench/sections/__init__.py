"""One module for each subject of the benchmark."""

from collections.abc import Callable

from ..results import Section
from ..runner import Runner
from . import avoiding_pipelines, chapters, mechanisms, pipeline_cache, startup, tuning, vkconst

SECTIONS: dict[str, Callable[[Runner], Section]] = {
    "specialization": mechanisms.measure_specialization,
    "per-draw": mechanisms.measure_per_draw,
    "cache": pipeline_cache.measure_cache,
    "workgroups": chapters.measure_workgroups,
    "tune": tuning.measure_tune,
    "stutter": chapters.measure_stutter,
    "sheets": chapters.measure_sheets,
    "objects": avoiding_pipelines.measure_objects,
    "libraries": avoiding_pipelines.measure_libraries,
    "shader-objects": avoiding_pipelines.measure_shader_objects,
    "binaries": avoiding_pipelines.measure_binaries,
    "startup": startup.measure_startup,
    "vkconst": vkconst.measure_vkconst,
    "rebuild": startup.measure_rebuild,
}
# Those that mean something on a driver that compiles and executes nothing.
COMPILE_ONLY = ["libraries", "shader-objects", "binaries"]
