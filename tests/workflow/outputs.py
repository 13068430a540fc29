"""For the tests of what a build leaves in its folder, and what it takes away."""

from pathlib import Path

from courses import BLOCK, contents

VARIED = BLOCK + '[variants]\nm = { from = "1 kg", to = "3 kg" }\n'


def set_aside(folder="build"):
    """The files that the one build to do so has set aside under this folder."""
    (place,) = Path(folder, "set-aside").iterdir()
    return contents(place)
