"""One module for each subject of the benchmark."""

from collections.abc import Callable

from ..results import Section
from ..runner import Runner
from . import chapters, mechanisms, pipeline_cache, startup, tuning, vkconst

SECTIONS: dict[str, Callable[[Runner], Section]] = {
    "specialization": mechanisms.measure_specialization,
    "per-draw": mechanisms.measure_per_draw,
    "cache": pipeline_cache.measure_cache,
    "workgroups": chapters.measure_workgroups,
    "tune": tuning.measure_tune,
    "stutter": chapters.measure_stutter,
    "sheets": chapters.measure_sheets,
    "startup": startup.measure_startup,
    "vkconst": vkconst.measure_vkconst,
    "rebuild": startup.measure_rebuild,
}
