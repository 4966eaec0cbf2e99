"""Give the app the workers' tasks by name only, as importing them would load torch."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import tasks as tasks
else:

    class _TaskNames:
        """Make `tasks.train` the string "train". The type checker sees the real function."""

        def __getattr__(self, name: str) -> str:
            return name

    tasks = _TaskNames()
