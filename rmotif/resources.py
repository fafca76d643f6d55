"""The cores and memory that this process is granted by the machine, its container and its job scheduler."""

import math
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from rmotif.errors import RmotifError

# SLURM, Grid Engine, PBS, Torque and LSF.
_CORE_VARIABLES = ("SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "NSLOTS", "NCPUS", "PBS_NUM_PPN", "LSB_DJOB_NUMPROC")
_LEAST_ADDRESS_SPACE = 1_000_000_000
_SIZE = re.compile(r"(\d+(?:\.\d+)?) *([kmgt])(i?)b?", re.IGNORECASE)


def granted_threads(environment: Mapping[str, str] = os.environ, root: Path = Path("/")) -> int:
    """The tightest of the CPU affinity, the cgroup quotas and the scheduler's allocation."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for folder in _cgroup_folders(root, "cpu"):
        quota = _numbers(folder / "cpu.max", folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us")
        if len(quota) == 2:  # Without a quota, only the period is a number.
            limits.append(math.ceil(quota[0] / quota[1]))
    limits += filter(None, (_count(environment, name) for name in _CORE_VARIABLES))
    return max(1, min(limits))


def granted_memory(environment: Mapping[str, str] = os.environ, root: Path = Path("/")) -> int:
    """In bytes, the tightest of the machine's memory, the cgroup limits and SLURM's allocation."""
    import psutil  # A query does without.

    limits = [psutil.virtual_memory().total]
    for folder in _cgroup_folders(root, "memory"):
        limits += _numbers(folder / "memory.max", folder / "memory.limit_in_bytes")
    per_core = _count(environment, "SLURM_MEM_PER_CPU") * (_count(environment, "SLURM_CPUS_ON_NODE") or 1)
    if megabytes := _count(environment, "SLURM_MEM_PER_NODE") or per_core:
        limits.append(megabytes << 20)
    return min(limits)


def usable_memory(asked: str | int | None) -> int:
    return granted_memory() if asked is None else min(parse_size(asked), granted_memory())


def require_address_space() -> None:
    """With less, libraries abort the process as they load, and no message could name the cause."""
    if (_address_space() or math.inf) < _LEAST_ADDRESS_SPACE:
        raise RmotifError(f"Too little memory. {address_space_advice()}")


def address_space_advice() -> str | None:
    """What to do about `ulimit -v`, if there is one. It is often the cause when something cannot be loaded."""
    if (limit := _address_space()) is None:
        return None
    return (
        f"This job's memory limit on address space (`ulimit -v`, or a scheduler's vmem) is {format_size(limit)}, and "
        "libraries, threads and the mapped model all count against it. Raise or remove that limit."
    )


def parse_size(size: str | int) -> int:
    """Bytes in a size such as 4GB, 512MiB or 4G. As in SLURM and Docker, a lone letter is a power of 1024."""
    if isinstance(size, int):
        return size
    match = _SIZE.fullmatch(size.strip())
    if not match:
        raise RmotifError(f"{size!r} is not an amount of memory. Give it with a unit, such as 4GB or 512MB.")
    number, prefix, binary = match.groups()
    base = 1000 if match.group().lower().endswith("b") and not binary else 1024
    return int(float(number) * base ** ("kmgt".index(prefix.lower()) + 1))


def format_size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def _address_space() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit


def _cgroup_folders(root: Path, controller: str) -> Iterator[Path]:
    """This process's cgroup and its ancestors, any of which may hold the limit, in cgroup v1 or v2."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            group = Path(name.lstrip("/"))
            yield from (mount / folder for folder in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """The numbers in those of the files that exist. No limit is written as max or -1, and gives none."""
    return [int(word) for file in files for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""


def _count(environment: Mapping[str, str], name: str) -> int:
    value = environment.get(name, "")
    return int(value) if value.isdecimal() else 0
