"""What strokes and labels look like, by name. Each writer has its own pens and colours for them."""

from enum import Enum, Flag, StrEnum, auto
from typing import NamedTuple


class Colour(Enum):
    """Of a label."""

    BLACK = auto()
    INK = auto()  # that of the outlines
    FORCE = auto()
    VELOCITY = auto()
    ACCELERATION = auto()
    GEOMETRY = auto()
    BODY_NUMBER = auto()


class Size(Enum):
    """Of a label's type."""

    NORMAL = auto()
    SMALL = auto()
    TINY = auto()


class EndOn(Enum):
    """The sign, ⊙ or ⊗, before the label of a vector that is normal to the page."""

    TOWARD = auto()
    AWAY = auto()


class Trait(Flag):
    """Varies a style."""

    NONE = 0
    PALE = auto()  # a body that is only a backdrop
    HOLLOW = auto()  # filled with white
    TINTED = auto()  # filled more lightly
    ROUNDED = auto()  # at its corners
    FINE = auto()  # outlined thinly, in a small drawing
    HEAVY = auto()  # an arrow that is the sum of the others
    LIGHT = auto()  # an arrow that only joins what the others reach
    HEADLESS = auto()  # an arrow too short for its head
    DASHED = auto()


class Style(StrEnum):
    # Arrows.
    FORCE = auto()
    VELOCITY = auto()
    ACCELERATION = auto()
    COORDINATE = auto()
    DIMENSION = auto()
    LOOP_VECTOR = auto()
    AXIS = auto()
    # Construction.
    THIN = auto()
    LEADER = auto()
    DATUM = auto()
    REST = auto()
    PATH = auto()
    PATH_POINT = auto()
    VELOCITY_IMAGE = auto()
    ACCELERATION_IMAGE = auto()
    ELLIPSE = auto()
    BADGE = auto()  # the ring round a member's number
    UNSEEN = auto()  # it only keeps labels away
    # Bodies, and what holds them.
    BLOCK = auto()
    LINK = auto()
    BOB = auto()
    WIRE = auto()
    GROUND = auto()
    HATCH = auto()
    PART = auto()
    PISTON = auto()
    PIN = auto()
    DOT = auto()
    POINT = auto()
    CENTRE_OF_MASS = auto()
    TRACK = auto()
    TRACK_LINKS = auto()
    # A truss's members.
    IN_TENSION = auto()
    IN_COMPRESSION = auto()
    UNLOADED = auto()
    SIZED = auto()

    def __or__(self, traits: Trait) -> "Pen":
        return Pen(self, traits)

    @property
    def colour(self) -> Colour:
        """Of the label of such an arrow."""
        if self == Style.LOOP_VECTOR:
            return Colour.BLACK
        return Colour.__members__.get(self.name, Colour.GEOMETRY)


class Pen(NamedTuple):
    style: Style
    traits: Trait = Trait.NONE

    def __or__(self, traits: Trait) -> "Pen":
        return Pen(self.style, self.traits | traits)

    @property
    def tone(self) -> Trait:
        return self.traits & Trait.PALE


def tone_of(pale: bool) -> Trait:
    return Trait.PALE if pale else Trait.NONE
