"""The vectors that the recursions over an arm's links work out."""

from enum import StrEnum


class LinkVector(StrEnum):
    ANGULAR_VELOCITY = "spin"
    ANGULAR_ACCELERATION = "spin_rate"
    VELOCITY = "velocity"  # of the frame's origin
    ACCELERATION = "acceleration"  # of the frame's origin, less that of free fall
    CENTRE_ACCELERATION = "centre"  # the same of the centre of mass
    INERTIAL_FORCE = "resultant"  # what Newton's law demands
    INERTIAL_MOMENT = "couple"  # what Euler's law demands, about the centre of mass
    FORCE = "force"  # from the parent
    MOMENT = "moment"  # from the parent, about the joint


TOOL = -1  # in place of a link, among the steps of a recursion
