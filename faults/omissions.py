"""A short solution does without a law that is false, or a part that crashes, and warns of it.

Its pages then differ, though the fault is not on them. To be sure of that, they are compared with
those that the sound code writes when it is made to do without the same things.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from mechsolve.analyses.short import solution, working

Omitted = frozenset[str | int]  # the names of parts, and the numbers of laws as they are tried
ALL_LAWS = "its laws"


class Omissions:
    """Notes what is left out, and leaves out what is `forced`. It changes mechsolve for good."""

    def __init__(self, forced: Omitted) -> None:
        self.found: set[str | int] = set()
        self._numbers = count()
        short, methods_for = solution.ShortSolution, vars(solution)["methods_for"]
        holds, passing_over = short._holds, solution.passing_over

        def noted_law(own: Any, law: Any) -> bool:
            number = next(self._numbers)
            if holds(own, law) and (number not in forced or ALL_LAWS in forced):
                return True
            self.found.add(number)
            return False

        @contextmanager
        def noted_part(part: str) -> Iterator[None]:
            with passing_over(part):
                try:
                    yield
                except Exception:
                    self.found.add(part)
                    raise

        def methods(mechanism: Any) -> list[str]:
            return [name for name in methods_for(mechanism) if f"the method {name}" not in forced]

        def solved(page: Any, work: Any, bare: bool = False) -> Any:
            return short(page, work, bare or ALL_LAWS in forced)

        for owner, name, stand_in in (
            (short, "_holds", noted_law),
            (solution, "passing_over", noted_part),
            (working, "passing_over", noted_part),
            (solution, "methods_for", methods),
            (working, "ShortSolution", solved),
        ):
            setattr(owner, name, stand_in)

    def restart(self) -> None:
        self.found, self._numbers = set(), count()
