"""The joints, by their `type` in a problem file."""

from mechsolve.model.joints.airborne import Airborne
from mechsolve.model.joints.base import Joint
from mechsolve.model.joints.fixed import Fixed
from mechsolve.model.joints.free import Free
from mechsolve.model.joints.path import Path
from mechsolve.model.joints.pin import Pin, Turning
from mechsolve.model.joints.pin_slider import PinSlider
from mechsolve.model.joints.polar import Polar
from mechsolve.model.joints.rolling import Roller, Rolling
from mechsolve.model.joints.rough import Rough
from mechsolve.model.joints.skidding import Skidding
from mechsolve.model.joints.slider import Guided, Slider
from mechsolve.model.joints.track import TrackRolling

# `type = "rolling"` with a `track` is a TrackRolling.
JOINTS: dict[str, type[Joint]] = {
    joint.kind: joint
    for joint in (Pin, Slider, PinSlider, Rolling, Skidding, Polar, Free, Path, Fixed)
}

__all__ = [
    "JOINTS",
    "Airborne",
    "Fixed",
    "Free",
    "Guided",
    "Joint",
    "Path",
    "Pin",
    "PinSlider",
    "Polar",
    "Roller",
    "Rolling",
    "Rough",
    "Skidding",
    "Slider",
    "TrackRolling",
    "Turning",
]
