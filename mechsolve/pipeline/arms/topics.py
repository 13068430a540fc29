"""Every topic, in the order in which a solution prints them."""

from mechsolve.pipeline.arms.armless import Euler, Solids, Transfers
from mechsolve.pipeline.arms.chain import CartesianForm, Claims, Dynamics, Geometry, Tasks
from mechsolve.pipeline.arms.motion import MotionTopic
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.pipeline.arms.workspace import WorkspaceTopic

_OF_GEOMETRY: list[Topic] = [Geometry(), Tasks(), Transfers(), Euler(), WorkspaceTopic()]

# These rest on the equations of motion, so they follow them.
_OF_MOTION: list[Topic] = [MotionTopic()]

TOPICS = [*_OF_GEOMETRY, Solids(), Dynamics(), CartesianForm(), Claims(), *_OF_MOTION]
