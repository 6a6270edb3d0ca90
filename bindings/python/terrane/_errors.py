"""The exceptions. Each is also the built-in one that a Python programmer would expect to catch."""


class TerraneError(Exception):
    """A call failed. `line` and `column` count from 1, and are 0 unless a recipe is at fault."""

    line = 0
    column = 0


class ArgumentError(TerraneError, ValueError):
    """An argument makes no sense."""


class RecipeError(TerraneError, ValueError):
    """The recipe, or a file that it names, has a mistake."""


class LimitError(TerraneError, ValueError):
    """A place or a size is beyond the limit that the message names."""


class NotFoundError(TerraneError, LookupError):
    """There is no such name or file, or a search found nothing."""


class FileError(TerraneError, OSError):
    """The system refused a read or a write."""


class DamagedError(FileError):
    """A world file is damaged."""


class BusyError(FileError):
    """Another writer has the world file open."""


class ClosedError(TerraneError, ValueError):
    """The world was closed before the call, or during it."""


def error_for(status: str, message: str, line: int, column: int) -> Exception:
    if status == "out_of_memory":
        return MemoryError(message)
    kinds: dict[str, type[TerraneError]] = {
        "bad_argument": ArgumentError, "bad_recipe": RecipeError, "beyond_limit": LimitError,
        "not_found": NotFoundError, "file_error": FileError, "damaged": DamagedError,
        "busy": BusyError}
    error = kinds.get(status, TerraneError)(message)
    error.line, error.column = line, column
    return error
