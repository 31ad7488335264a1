"""Using more than one core for a stream of work, with results in order and few of them waiting."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 8
_IDLE_SECONDS = 300  # how long a process outlives one that was killed


def in_processes(
    compute: Callable[[Item], Result], items: Iterable[Item], *, is_worthwhile: bool
) -> Iterator[Result]:
    """Like `map`, on all cores if the work is worth the second that processes take to start."""
    if not is_worthwhile:
        yield from map(compute, items)
        return
    import loky

    count = min(loky.cpu_count(), _MOST_PROCESSES)
    with loky.ProcessPoolExecutor(count, timeout=_IDLE_SECONDS) as pool:
        yield from _mapped(pool, compute, items, ahead=2 * count)


def one_ahead(fetch: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, but the server works on the next result while the caller uses this one."""
    with ThreadPoolExecutor(1) as thread:
        yield from _mapped(thread, fetch, items, ahead=1)


def _mapped(
    executor: Executor, compute: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    waiting: deque[Future[Result]] = deque()
    for item in items:
        waiting.append(executor.submit(compute, item))
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()
