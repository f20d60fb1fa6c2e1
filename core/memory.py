"""Remembers the results of slow functions by the digest of their arguments, so that a rerun repeats none of them.

Nothing is ever told that the scene has changed, so nothing can forget to tell: other arguments have another digest.
"""

import inspect
from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from .digest import arrays_in, digest
from .steps import Steps

Function = TypeVar("Function", bound=Callable[..., Any])

MOST_BYTES = 64 * 2**20  # for each function
OVERHEAD = 8 * 2**10  # bytes that a result is taken to hold besides its arrays


class Memory:
    """Drops what was used longest ago. An array that several results share, such as a terrain's, counts once."""

    def __init__(self) -> None:
        self._results: OrderedDict[bytes, Any] = OrderedDict()
        self._holders = Counter[int]()  # of each array, by its id
        self.size = 0  # in bytes

    def __contains__(self, key: bytes) -> bool:
        return key in self._results

    def recall(self, key: bytes) -> Any:
        self._results.move_to_end(key)
        return self._results[key]

    def keep(self, key: bytes, result: Any) -> None:
        """Its arrays become read-only, since all who recall it share them."""
        if key in self._results:  # another job has worked it out meanwhile
            return
        for array in list(arrays_in(result)):
            array.flags.writeable = False
            self._holders[id(array)] += 1
            self.size += array.nbytes * (self._holders[id(array)] == 1)
        self._results[key], self.size = result, self.size + OVERHEAD
        while self.size > MOST_BYTES:
            self._drop_oldest()

    def clear(self) -> None:
        while self._results:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self.size -= OVERHEAD
        for array in arrays_in(self._results.popitem(last=False)[1]):
            self._holders[id(array)] -= 1
            if not self._holders[id(array)]:
                del self._holders[id(array)]
                self.size -= array.nbytes


_memories: list[Memory] = []


def remembered(function: Function) -> Function:
    """For a function or a job that reads nothing but its arguments. Those, `self` included, and its result are plain
    values, as `digest` takes them. Nothing is kept of a call that fails or is cancelled.
    """
    memory = Memory()
    _memories.append(memory)

    def call(*arguments: Any, **named: Any) -> Any:
        key = digest((arguments, named))
        if key in memory:
            return memory.recall(key)
        result = function(*arguments, **named)
        memory.keep(key, result)
        return result

    def steps(*arguments: Any, **named: Any) -> Steps[Any]:
        key = digest((arguments, named))
        if key in memory:
            return memory.recall(key)
        result = yield from function(*arguments, **named)
        memory.keep(key, result)
        return result

    return cast(Function, wraps(function)(steps if inspect.isgeneratorfunction(function) else call))


def forget_all() -> None:
    for memory in _memories:
        memory.clear()
