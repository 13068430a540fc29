"""Small arms whose motions are known in closed form."""

from pathlib import Path

from support import library_file

HEAD = 'kind = "manipulator"\nconvention = "modified"\n'
TURN = '[[links]]\njoint = "revolute"\ncoordinate = "{}"\n'
BOB = "mass = 2\ncom = [0.5, 0, 0]\n"
PENDULUM = f"{HEAD}gravity = [10, 0, 0]\n{TURN.format('theta')}{BOB}"
DOUBLE = f"{PENDULUM}{TURN.format('phi')}a = 0.5\n{BOB}"
SLIDE = HEAD + '[[links]]\njoint = "prismatic"\ncoordinate = "x"\nmass = 2\n'
TUMBLING = f"""{DOUBLE}alpha = 1
rotor = 0.1
[free_base]
mass = 3
com = [0.1, 0.2, -0.3]
inertia = [1, 2, 2.5]
angular_velocity = [1, 4, 0.5]
[motion]
theta = "sin(3*t)"
[simulation]
duration = 2
"""
OWN = Path(__file__).with_name("problems")


def text_of(name):
    """Of one of the tests' own problems, or else of the library's."""
    own = OWN / f"{name}.toml"
    return (own if own.exists() else library_file(name)).read_text(encoding="utf-8")


def unsimulated(name):
    return text_of(name).split("[simulation]")[0]
