"""A pool of forked processes, which need not load the libraries again and can share memory."""

import mmap
import multiprocessing
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

_SLOT_BYTES = 64 << 20  # only what is written takes up memory

_inherited_slots: list[mmap.mmap] = []  # filled in a worker


def can_fork() -> bool:
    """Tell whether forking is safe now: another thread might hold a lock for ever in the child."""
    # Before 3.11.5, a pool can hang if a worker dies while a task is being sent.
    is_supported = sys.platform == "linux" and sys.version_info >= (3, 11, 5)
    return is_supported and threading.active_count() == 1


class ForkedPool(ProcessPoolExecutor):
    """Forks all its workers at the first task, and kills them when it is shut down.

    A task travels in a slot of shared memory if one is free, since a pipe would copy it five times.
    """

    def __init__(self, count: int, slot_count: int, prepare: Callable[[], None]) -> None:
        self._slots = [mmap.mmap(-1, _SLOT_BYTES) for _ in range(slot_count)]
        self._free = list(range(slot_count))
        self._others = set(multiprocessing.active_children())
        super().__init__(count, multiprocessing.get_context("fork"), _start, (self._slots, prepare))

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        if self._free:
            number = self._free.pop()
            self._slots[number].seek(0)
            with suppress(ValueError):  # it does not fit
                pickle.dump((task, arguments, named), self._slots[number])
                future = super().submit(_run_from_slot, number)
                future.add_done_callback(lambda _: self._free.append(number))
                return future
            self._free.append(number)
        return super().submit(task, *arguments, **named)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)


def _start(slots: list[mmap.mmap], prepare: Callable[[], None]) -> None:
    _inherited_slots.extend(slots)
    prepare()


def _run_from_slot(number: int) -> Any:
    task, arguments, named = pickle.loads(_inherited_slots[number])
    return task(*arguments, **named)
