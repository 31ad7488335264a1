"""Where tasks run: in this process, in a pool of processes, or on a Dask cluster."""

import gc
import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

from wikisr.errors import MissingExtraError, UsageError, WikisrError
from wikisr.importer.forking import ForkedPool, can_fork
from wikisr.importer.memory import keep_freed_memory

# More workers than this outrun one process that unpacks and cuts the file.
MOST_DEFAULT_WORKERS = 8
# Workers are parallel already; the libraries' own threads would only compete with them.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_TASKS_A_WORKER = 2
# On Windows, also how long a worker outlives an importer that was killed.
_IDLE_SECONDS = 20
_WATCH_SECONDS = 0.5
_CONNECT_SECONDS = 10
# More than a cluster has workers, since these may join at any time. Its tasks carry no text.
_CLUSTER_TASKS = 10_000

log = logging.getLogger("wikisr")


class Workers:
    """Runs tasks, holding only a few at a time so that memory stays bounded."""

    def __init__(self, executor: Executor, capacity: int) -> None:
        self._executor = executor
        self._capacity = capacity
        self._running: dict[Future[None], Callable[[], object]] = {}

    def submit(
        self, task: Callable[..., None], *arguments: Any, then: Callable[[], object] = lambda: None
    ) -> None:
        """Start a task when there is room. `then` is called here, after it has succeeded."""
        self._wait_until(self._capacity - 1)
        self.enqueue(task, *arguments, then=then)

    def enqueue(
        self, task: Callable[..., None], *arguments: Any, then: Callable[[], object]
    ) -> None:
        """Like `submit`, but return at once. For tasks that carry no data."""
        self._running[self._executor.submit(task, *arguments)] = then

    def wait(self) -> None:
        """Wait for all tasks, and raise the first error."""
        self._wait_until(0)

    def _wait_until(self, most_running: int) -> None:
        while len(self._running) > most_running:
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                future.result()
                self._running.pop(future)()


@contextmanager
def one_thread() -> Iterator[Workers]:
    """For files that take less time than starting a process would."""
    with ThreadPoolExecutor(1) as executor:
        yield Workers(executor, capacity=1)


@contextmanager
def local_pool(count: int | None) -> Iterator[Workers]:
    from loky import cpu_count

    count = count or min(cpu_count(), MOST_DEFAULT_WORKERS)
    try:
        with _forked(count) if can_fork() else _started_afresh(count) as executor:
            with _ctrl_c_held():
                executor.submit(int)  # starts the processes now, while the wiki is being created
            yield Workers(executor, capacity=_TASKS_A_WORKER * count)
    except BrokenExecutor:
        raise WikisrError(
            "A worker process died, perhaps for lack of memory. Run the same import again, with "
            "fewer --workers if need be; it resumes."
        ) from None


def _forked(count: int) -> Executor:
    import_module("wikisr.importer.tasks")
    slot_count = _TASKS_A_WORKER * count + 1  # a slot is freed just after its task is seen to end
    return ForkedPool(count, slot_count, partial(_prepare_worker, os.getpid()))


@contextmanager
def _started_afresh(count: int) -> Iterator[Executor]:
    # Unlike multiprocessing, loky is safe in notebooks and in scripts without a main guard.
    import loky

    # loky replaces workers that idled or grew, which is nothing for a user to act on.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted)", module="loky")
    executor = loky.ProcessPoolExecutor(
        count,
        timeout=_IDLE_SECONDS,
        initializer=_prepare_worker,
        initargs=(os.getpid(),),
        env=_ONE_THREAD,
    )
    try:
        yield executor
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MissingExtraError("--scheduler needs Dask: install wikisr's extra 'dask'.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot reach the Dask scheduler at {address}: {error}") from None
    try:
        with client:
            if not client.nthreads():  # type: ignore[no-untyped-call]
                log.warning("Waiting for a worker to join the Dask scheduler at %s.", address)
            yield Workers(client.get_executor(pure=False), capacity=_CLUSTER_TASKS)  # type: ignore[no-untyped-call]
    except KilledWorker:
        raise WikisrError(
            "Dask workers kept dying on one task. Give them more memory and run the same import "
            "again; it resumes."
        ) from None
    except CancelledError:
        raise WikisrError(
            f"Lost the Dask scheduler at {address}. Run the same import again; it resumes."
        ) from None


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Put off Ctrl-C. Processes that start meanwhile never get it, not even while loading."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker(importer_id: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the importer stops its workers itself
    if sys.platform != "win32":
        threading.Thread(target=_exit_after, args=(importer_id,), daemon=True).start()
    keep_freed_memory()
    import_module("wikisr.importer.tasks")
    gc.freeze()


def _exit_after(importer_id: int) -> None:
    """A worker whose importer was killed while sending it a task would wait for ever."""
    while os.getppid() == importer_id:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
