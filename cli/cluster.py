"""Running batches on Dask: on workers started here, or through a scheduler."""

import logging
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from ..core.errors import FurnisherError
from .inputs import Job
from .progress import say
from .work import Done, Work, failed

AHEAD = 3  # batches under way for each worker: enough to keep it busy, and a bound on memory


def on_cluster(
    work: Work, batches: Iterable[list[Job]], workers: int | None, scheduler: str | None
) -> Generator[Done, None, None]:
    """Results in the order of the jobs. Dask gives the batches of a worker that dies to another."""
    with _connect(workers, scheduler) as client:
        pending: deque[tuple[list[Job], Any]] = deque()
        for batch in batches:
            pending.append((batch, client.submit(_Task(work, batch), pure=False, priority=-batch[0].number)))
            while len(pending) >= AHEAD * max(len(client.nthreads()), 1):
                yield from _collect(client, work, *pending.popleft())
        while pending:
            yield from _collect(client, work, *pending.popleft())


def _connect(workers: int | None, scheduler: str | None) -> Any:
    if workers and scheduler:
        raise FurnisherError("give --workers or --scheduler, not both")
    if __package__ != "furnisher.cli":
        raise FurnisherError(
            "Dask workers cannot load a Blender extension; use the `furnisher` command of furnisher[dask]"
        )
    try:
        from distributed import Client
    except ImportError:
        raise FurnisherError("--workers and --scheduler need Dask: pip install 'furnisher[dask]'") from None
    if workers:
        local = {
            "host": "127.0.0.1",
            "dashboard_address": "127.0.0.1:0",
            "silence_logs": logging.CRITICAL,
            "memory_limit": 0,
        }
        return Client(n_workers=workers, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **local)
    try:
        client = Client(scheduler, timeout=15)
    except (OSError, ValueError) as error:
        raise FurnisherError(f"no Dask scheduler answers at {scheduler} ({error})") from None
    if not client.nthreads():
        say("The scheduler has no workers yet; waiting for one.")
    return client


def _collect(client: Any, work: Work, batch: list[Job], future: Any) -> Sequence[Done]:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:  # it took several workers down: find the job at fault
        batch = [job for job in batch if job.number >= work.first]
        if len(batch) == 1:
            return [failed(batch[0], "every worker that tried it died")]
        futures = [client.submit(_Task(work, [job]), pure=False) for job in batch]
        return [done for job, one in zip(batch, futures, strict=True) for done in _collect(client, work, [job], one)]


class _Task:
    """Opaque to Dask, which would search plain arguments for keys of other tasks."""

    def __init__(self, work: Work, batch: list[Job]) -> None:
        self.work, self.batch = work, batch

    def __call__(self) -> list[Done]:
        return _one_thread().submit(list, self.work.do(self.batch)).result()  # type: ignore[arg-type]


@cache
def _one_thread() -> ThreadPoolExecutor:
    """bpy has one scene for a process and must stay on one thread, however many the worker has."""
    return ThreadPoolExecutor(1)
