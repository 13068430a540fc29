"""The methods. Each is a file with a function `offer(sheet)`, and is named in this list.

Of two laws that cost alike, the one that is offered first is taken, and printed first.
"""

METHODS = (
    "work_energy",
    "force_acceleration",
    "constraints",
    "impending",
)
