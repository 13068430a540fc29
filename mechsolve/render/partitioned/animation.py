"""The lines of an animation: those of any mechanism, with the terrain and the tracks."""

import cmath

from mechsolve.figures.partitioned.body_placement import extent
from mechsolve.figures.partitioned.running_gear import terrain_line, track_line
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, Track
from mechsolve.render.exports.outlines import Cartoon
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory


class Animation:
    def __init__(self, run: PartitionedTrajectory) -> None:
        self.run, self.mechanism = run, run.dynamics.mechanism
        self.cartoon = Cartoon(run.dynamics.mechanism, self._poses, run.duration)
        boxes = [extent(s, list(run.dynamics.mechanism.bodies)) for s in run.instants[::50]]
        span = min(low.real for low, _ in boxes), max(high.real for _, high in boxes)
        contacts = (force for force in run.dynamics.mechanism.forces if isinstance(force, Contact))
        self.terrains = [terrain_line(run.instants[0], contact, *span) for contact in contacts]

    def _poses(self, time: float) -> dict[str, tuple[complex, complex]]:
        snapshot = self.run.at(time)
        return {
            name: (snapshot.position(Place(name)), cmath.rect(1, snapshot.angle(name)))
            for name in self.mechanism.bodies
        }

    def __call__(self, time: float) -> list[list[complex]]:
        tracks = (force for force in self.mechanism.forces if isinstance(force, Track))
        # A closed line would be filled, so each track is drawn in two pieces.
        lines = (track_line(self.run.at(time), track) for track in tracks)
        pieces = [piece for line in lines for piece in (line[:2], line[1:])]
        return [*self.terrains, *self.cartoon(time), *pieces]
