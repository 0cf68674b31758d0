"""One module for each subject of the benchmark."""

from collections.abc import Callable

from ..results import Section
from ..runner import Runner
from . import pipeline_cache, startup

SECTIONS: dict[str, Callable[[Runner], Section]] = {
    "startup": startup.measure_startup,
    "rebuild": startup.measure_rebuild,
    "cache": pipeline_cache.measure_cache,
}
