import os

import pytest

from judou.runtime import cpus

V1 = "4:cpu,cpuacct:/pod\n3:memory:/pod\n"


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "50000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "6400000 100000\n"}, 32),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 32),
        ("0::/pod/app\n", {"pod/cpu.max": "300000 100000", "pod/app/cpu.max": "max 100000"}, 3),
        (V1, {"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        (V1, {"cpu/pod/cpu.cfs_quota_us": "-1\n", "cpu/pod/cpu.cfs_period_us": "100000\n"}, 32),
        (None, {}, 32),
    ],
)
def test_a_containers_quota_binds_a_host_of_32(tmp_path, monkeypatch, membership, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(32)), raising=False)
    tree = {f"sys/fs/cgroup/{name}": content for name, content in files.items()}
    for name, content in (tree | {"proc/self/cgroup": membership} if membership else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert cpus.usable_cpus(tmp_path) == expected


@pytest.mark.parametrize(
    ("usable", "workers", "threads"), [(2, 1, 2), (5, 2, 2), (2, 4, 1), (64, 1, 8)]
)
def test_workers_share_the_cpus(monkeypatch, usable, workers, threads):
    monkeypatch.setattr(cpus, "usable_cpus", lambda: usable)
    assert cpus.threads_per_worker(workers) == threads
