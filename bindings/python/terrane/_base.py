"""A world's life: opening, closing, pickling and surviving a fork."""
import os
import sys
import threading
import weakref
from dataclasses import replace
from typing import Any, Callable, Optional, TypeVar

from . import _native as c
from ._errors import ClosedError, TerraneError
from ._handle import Call, Handle
from ._snapshot import Snapshot

T = TypeVar("T")
Self = TypeVar("Self", bound="Base")

open_worlds: "weakref.WeakSet[Base]" = weakref.WeakSet()
opening = threading.RLock()


class Base:
    # None in a forked child, until its first call makes the world again from the snapshot.
    _handle: Optional[Handle] = None
    _is_closed = False
    _fork_failure: Optional[BaseException] = None

    def _adopt(self, handle: Handle, cache_bytes: int) -> None:
        self._handle = handle
        weakref.finalize(self, handle.close)
        self._snapshot = Snapshot.of_sources(self._run(describe), cache_bytes)
        self._restoring = threading.Lock()
        with opening:
            open_worlds.add(self)

    def _run(self, work: Callable[[Call], T], is_long: bool = False) -> T:
        if self._is_closed:
            raise ClosedError("the world is closed")
        return (self._handle or self._restore()).run(work, is_long)

    def _call(self, name: str, *arguments: Any) -> int:
        return self._run(lambda call: call(name, *arguments))

    def _long_call(self, name: str, *arguments: Any) -> int:
        return self._run(lambda call: call(name, *arguments), is_long=True)

    def _restore(self) -> Handle:
        with self._restoring:
            if self._fork_failure:
                raise TerraneError("the world's edits could not be copied when the process forked"
                                   ) from self._fork_failure
            if not self._handle:
                handle = self._snapshot.restore()
                weakref.finalize(self, handle.close)
                self._snapshot = replace(self._snapshot, moment=0)
                self._handle = handle
            return self._handle

    def _take_snapshot(self) -> Snapshot:
        self._snapshot = self._run(lambda call: self._snapshot.updated(call), is_long=True)
        return self._snapshot

    @property
    def closed(self) -> bool:
        return self._is_closed or bool(self._handle and self._handle.is_closed)

    def close(self) -> None:
        """Frees the world. Calls under way on other threads end with ClosedError."""
        if self._handle:
            self._handle.close()
        self._is_closed = True

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def describe(call: Call) -> Any:
    return c.view("trn_world_info", call("trn_world_describe"))[0]


def before_fork() -> None:
    """A child gets none of a world's threads, so only the parent can safely read its edits."""
    with opening:
        worlds = list(open_worlds)
    for world in worlds:
        if world._handle and not world.closed:
            try:
                world._fork_failure = None
                world._snapshot = world._run(world._snapshot.updated)
            except BaseException as failure:
                world._fork_failure = failure


def after_fork_in_child() -> None:
    global opening
    opening = threading.RLock()
    for world in open_worlds:
        world._is_closed = world.closed
        world._handle = None
        world._restoring = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(before=before_fork, after_in_child=after_fork_in_child)
