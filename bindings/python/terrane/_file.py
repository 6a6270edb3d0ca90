"""Worlds that are kept in world files."""
import os
import warnings
from typing import Callable, Literal, TypeVar

from . import _native as c
from ._errors import ArgumentError, FileError
from ._handle import Call, Handle
from ._values import Path
from ._world import World

T = TypeVar("T")


class WorldFile(World):
    """A world whose edits are saved: within a second, at `flush`, and at `close`."""

    def __init__(self, path: Path, mode: Literal["r", "r+"] = "r", *, threads: int = 0,
                 cache_bytes: int = 0) -> None:
        """Opens a file to read it as it is at this moment, or with "r+" as its one writer."""
        if mode not in ("r", "r+"):
            raise ArgumentError(f'mode must be "r" or "r+", not {mode!r}')
        self.path, self.mode = os.fspath(path), mode
        options = c.struct("trn_world_options", threads=threads, cache_bytes=cache_bytes)
        file = c.call("trn_world_file_open", path, "read" if mode == "r" else "write", options)
        self._adopt(Handle(c.call("trn_world_file_world", file), file), cache_bytes)
        if notice := c.function("trn_world_file_notice")(file):
            warnings.warn(c.text(notice), stacklevel=2)

    @classmethod
    def create(cls, path: Path, world: World) -> "WorldFile":
        """Saves a world, with its edits, in a new file, and opens that with "r+"."""
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, not {type(world).__name__}")
        snapshot = world._take_snapshot()
        world._run(lambda call: c.call("trn_world_file_create", path, call.world))
        file = cls(path, "r+", threads=snapshot.threads, cache_bytes=snapshot.cache_bytes)
        try:
            file._edit(snapshot.apply_edits)
            file.flush()
        except BaseException:
            try:
                file.close()
            finally:
                os.remove(path)  # a file with only some of the edits would pass for the world
            raise
        return file

    def flush(self) -> None:
        """Returns once every edit so far is on the disk."""
        self._edit(lambda call: c.call("trn_world_file_flush", call.file))

    def check(self) -> None:
        """Reads the whole file, and raises DamagedError if any of it is damaged."""
        self._run(lambda call: c.call("trn_world_file_check", self._own_file(call), None, None))

    def _own_file(self, call: Call) -> int:
        if not call.file:
            raise FileError(f"{self.path} belongs to the process that opened it, and a forked one "
                            "can only read its world")
        return call.file

    def _edit(self, work: Callable[[Call], T], is_long: bool = True) -> T:
        def run(call: Call) -> T:
            if self.mode == "r":
                raise FileError(f'{self.path} is open for reading; open it with "r+" to edit it')
            self._own_file(call)
            return work(call)
        return self._run(run, is_long)
