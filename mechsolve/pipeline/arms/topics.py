"""Every topic, in the order in which a solution prints them."""

from mechsolve.pipeline.arms.topic import Topic

_OF_GEOMETRY: list[Topic] = []

# These rest on the equations of motion, so they follow them.
_OF_MOTION: list[Topic] = []

TOPICS = [*_OF_GEOMETRY, *_OF_MOTION]
