"""The methods by which a textbook's chapters solve their problems."""

from enum import StrEnum


class Method(StrEnum):
    RELATIVE_MOTION = "relative-motion"
    INSTANT_CENTRES = "instant-centres"
    FORCE_ACCELERATION = "force-acceleration"
    WORK_ENERGY = "work-energy"
    IMPULSE_MOMENTUM = "impulse-momentum"
    OSCILLATOR = "oscillator"
