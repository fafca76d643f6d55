import os

import pytest

from rmotif.errors import RmotifError
from rmotif.resources import granted_memory, granted_threads, parse_size


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A 64-core machine whose /proc and /sys hold the given files."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(64)), raising=False)

    def build(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return build


def test_without_limits_the_whole_machine_is_granted(machine):
    root = machine({"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "max 100000\n"})
    assert granted_threads({}, root) == 64


def test_cgroup_v2_limits_are_inherited_from_ancestors(machine):
    root = machine(
        {
            "proc/self/cgroup": "0::/job/step\n",
            "sys/fs/cgroup/job/cpu.max": "250000 100000\n",
            "sys/fs/cgroup/job/memory.max": "500000000\n",
            "sys/fs/cgroup/job/step/cpu.max": "max 100000\n",
            "sys/fs/cgroup/job/step/memory.max": "max\n",
        }
    )
    assert (granted_threads({}, root), granted_memory({}, root)) == (3, 500_000_000)


def test_cgroup_v1_in_a_container_that_sees_its_own_group_as_the_root(machine):
    root = machine(
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n",
            "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "400000\n",
            "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": "300000000\n",
        }
    )
    assert (granted_threads({}, root), granted_memory({}, root)) == (4, 300_000_000)


@pytest.mark.parametrize(
    ("environment", "threads"),
    [
        ({"SLURM_CPUS_PER_TASK": "6", "SLURM_CPUS_ON_NODE": "12"}, 6),
        ({"NSLOTS": "5"}, 5),
        ({"NSLOTS": "500"}, 64),
        ({"NSLOTS": ""}, 64),
    ],
)
def test_scheduler_cores(machine, environment, threads):
    assert granted_threads(environment, machine({})) == threads


def test_slurm_memory(machine):
    assert granted_memory({"SLURM_MEM_PER_NODE": "300"}, machine({})) == 300 << 20
    assert granted_memory({"SLURM_MEM_PER_CPU": "100", "SLURM_CPUS_ON_NODE": "4"}, machine({})) == 400 << 20


@pytest.mark.parametrize(
    ("text", "size"), [("4GB", 4 * 10**9), ("1.5 gb", 15 * 10**8), ("512MiB", 512 << 20), ("4G", 4 << 30)]
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["4", "lots", "-1GB", ""])
def test_a_size_needs_a_number_and_a_unit(text):
    with pytest.raises(RmotifError, match="such as 4GB"):
        parse_size(text)
