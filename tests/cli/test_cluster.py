import os
import signal
import threading
import time
from pathlib import Path

import pytest

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_same_rooms(shell, room):
    shell.write("in.jsonl", *(room | {"id": n, "seed": n} for n in range(40)))
    output, lines_at_kill = Path("dask.jsonl"), []
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **settings) as cluster:
        victim = next(iter(cluster.workers.values())).pid

        def kill_midway():
            while not (output.exists() and output.stat().st_size) and not over.is_set():
                time.sleep(0.002)
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            lines_at_kill.append(output.read_bytes().count(b"\n"))

        over, killer = threading.Event(), threading.Thread(target=kill_midway)
        killer.start()
        try:
            status = shell(
                f"generate in.jsonl -o dask.jsonl --raw --batch-size 2 --scheduler {cluster.scheduler_address}"
            )
        finally:
            over.set()
            killer.join()
    assert status == shell("generate in.jsonl -o local.jsonl --raw --batch-size 2") == 0
    assert lines_at_kill[0] < 40
    assert shell.read("dask.jsonl") == shell.read("local.jsonl")
