"""The workers' tasks as the app sees them: by name only, as importing them would load torch."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import tasks as tasks
else:

    class _TaskNames:
        """An object whose `train` is "train". The type checker sees the real function instead."""

        def __getattr__(self, name: str) -> str:
            return name

    tasks = _TaskNames()
