"""Owns a C world, and makes calls on it that Ctrl-C or another thread's `close` can end.

Python runs signal handlers only between its own instructions, so the main thread hands a long call
to another thread and waits. Each call has a budget of its own, which is how it is cancelled.
"""
import ctypes
import os
import threading
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Optional, TypeVar

from . import _native as c
from ._errors import ClosedError, TerraneError
from ._values import Progress

T = TypeVar("T")


@contextmanager
def new_budget() -> Iterator[int]:
    budget = c.call("trn_budget_create", None)
    try:
        yield budget
    finally:
        c.call("trn_budget_destroy", budget)


def interruptibly(work: Callable[[], T], cancel: Callable[[], object]) -> T:
    if threading.current_thread() is not threading.main_thread():
        return work()
    results: list[T] = []
    failures: list[BaseException] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)
        done.set()

    thread = threading.Thread(target=run, name="terrane")
    try:
        thread.start()
        # A wait with no end would miss Ctrl-C on Windows, or a signal that another thread took.
        while not done.wait(0.05):
            pass
    except BaseException:
        cancel()
        if thread.is_alive():
            done.wait()
        raise
    thread.join()
    if failures:
        raise failures.pop()
    return results[0]


class Call:
    """One use of a world. `world` and `file` are valid while its work runs."""

    def __init__(self, handle: "Handle") -> None:
        self.handle = handle
        self.file = handle.file
        self.world = 0
        self.budget = 0
        self.is_cancelled = False
        self.failure: Optional[BaseException] = None
        self.callbacks: list[Any] = []  # kept alive for as long as C may call them

    def __call__(self, name: str, *arguments: Any) -> int:
        return c.call(name, self.world, *arguments)

    def cancel(self) -> None:
        with self.handle.changed:
            self.is_cancelled = True
            if self.budget:
                c.call("trn_budget_cancel", self.budget)

    def callback(self, receive: Callable[[Any], object], argument: Any = ctypes.c_void_p) -> Any:
        """Wraps a function for C. If it raises, the call ends, and then raises the same."""
        def run(context: int, value: Any) -> bool:
            try:
                with self.handle.occupied():
                    receive(value)
            except BaseException as failure:
                self.failure = self.failure or failure
            return not (self.failure or self.is_cancelled)
        self.callbacks.append(ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, argument)(run))
        return self.callbacks[-1]

    def progress(self, report: Progress) -> Any:
        if report is not None and not callable(report):
            raise TypeError(f"progress must be a function, not {type(report).__name__}")
        return c.struct("trn_progress", report=self.callback(report or float, ctypes.c_double))


class Handle:
    def __init__(self, world: int, file: Optional[int] = None) -> None:
        self.world, self.file = world, file
        self.process = os.getpid()
        self.changed = threading.Condition()
        self.closing = threading.RLock()
        self.is_closed = False
        self.calls: set[Call] = set()
        self.threads: list[int] = []  # those that a call is waiting for

    @contextmanager
    def occupied(self) -> Iterator[None]:
        self.threads.append(threading.get_ident())
        try:
            yield
        finally:
            self.threads.remove(threading.get_ident())

    def run(self, work: Callable[[Call], T], is_long: bool) -> T:
        call = Call(self)
        if is_long:
            return interruptibly(lambda: self.run_here(call, work), call.cancel)
        return self.run_here(call, work)

    def run_here(self, call: Call, work: Callable[[Call], T]) -> T:
        with self.occupied(), new_budget() as budget:
            try:
                with self.changed:
                    if self.is_closed or call.is_cancelled:
                        raise ClosedError("the world is closed")
                    self.calls.add(call)
                    call.budget = budget
                call.world = c.call("trn_world_with_budget", self.world, budget)
                result = work(call)
                if call.failure:
                    raise call.failure
                return result
            except TerraneError:
                if call.failure:
                    raise call.failure from None
                if call.is_cancelled and self.is_closed:
                    raise ClosedError("the world was closed during this call") from None
                raise
            finally:
                try:
                    c.call("trn_world_destroy", call.world)
                finally:
                    with self.changed:
                        call.budget = 0
                        call.callbacks.clear()
                        self.calls.discard(call)
                        self.changed.notify_all()

    def close(self) -> None:
        # After a fork the world's threads are gone, and its file is still the parent's.
        if self.process != os.getpid():
            return
        if threading.get_ident() in self.threads:
            raise TerraneError("a world cannot be closed from inside one of its own calls")
        with self.closing:
            with self.changed:
                self.is_closed = True
                for call in self.calls:
                    call.cancel()
                self.changed.wait_for(lambda: not self.calls)
            world, self.world = self.world, 0
            if world and self.file:
                c.call("trn_world_file_close", self.file)
            elif world:
                c.call("trn_world_destroy", world)
