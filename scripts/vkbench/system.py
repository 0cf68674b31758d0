"""All that the benchmark does differently on Linux, macOS and Windows."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes

    def wait_for_peak_mb(process: subprocess.Popen[bytes]) -> float:
        """Waits for the process, and returns the most memory that it held."""
        query_only = 0x1000  # PROCESS_QUERY_LIMITED_INFORMATION
        kernel = ctypes.WinDLL("kernel32")
        handle = kernel.OpenProcess(query_only, False, process.pid)
        process.wait()
        counters = (ctypes.c_size_t * 9)()  # PROCESS_MEMORY_COUNTERS; the peak is the second
        kernel.K32GetProcessMemoryInfo(handle, counters, ctypes.sizeof(counters))
        kernel.CloseHandle(handle)
        return counters[1] / 1e6

else:

    def wait_for_peak_mb(process: subprocess.Popen[bytes]) -> float:
        """Waits for the process, and returns the most memory that it held."""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def processor_name() -> str:
    if sys.platform == "linux":
        model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        return model[1] if model else platform.machine()
    return platform.processor()


def cache_variables(folder: Path) -> dict[str, str]:
    """The environment that makes `folder` the user's cache folder."""
    name = {"win32": "LOCALAPPDATA", "darwin": "HOME"}.get(sys.platform, "XDG_CACHE_HOME")
    return {name: str(folder)}
