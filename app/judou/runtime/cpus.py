"""How many CPUs this process may really use. ONNX Runtime would count the host's."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MOST_THREADS = 8  # a turn is too small a job to share among more


def threads_per_worker(workers: int) -> int:
    return min(max(usable_cpus() // workers, 1), _MOST_THREADS)


def usable_cpus(root: Path = Path("/")) -> int:
    """A fraction of a CPU is rounded down: a thread too many gets the whole process throttled."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(int(min([allowed or 1, *_quotas(root)])), 1)


def _quotas(root: Path) -> Iterator[float]:
    for folder in _control_groups(root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # v2, v1
            with suppress(OSError):
                quota, period = " ".join((folder / name).read_text() for name in names).split()
                if quota not in ("max", "-1"):
                    yield int(quota) / int(period)


def _control_groups(root: Path) -> Iterator[Path]:
    """This process's groups and their ancestors, since a quota on any of them binds it."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, path = membership.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            mount = root / "sys/fs/cgroup" / ("cpu" if controllers else "")
            group = Path(path.lstrip("/"))
            yield from (mount / each for each in (group, *group.parents))
