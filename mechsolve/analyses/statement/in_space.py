"""The schematic of particles in space. It shows the start, so it gives no later answer away."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mechsolve.analyses.statement.courses import parameter_of_size
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.figures import Figure
from mechsolve.figures import particles_in_space
from mechsolve.model import dimensions as dim
from mechsolve.model.mechanism import FigureKind

if TYPE_CHECKING:
    from mechsolve.analyses.questions.solver import Answer


def figure(page: TreePage, answers: Sequence["Answer"]) -> Figure:
    mechanism, movement = page.mechanism, page.derivation.newton_euler.movement
    if not mechanism.figure.shows(FigureKind.SCHEMATIC):
        return Figure(list)
    basis, particles = answers[0].found.basis.whole, []
    values = basis.values(basis.start)
    for name, height in mechanism.heights.items():
        centre = mechanism.bodies[name].com
        at, velocity = (
            np.array([plan.real, plan.imag, read(height.com).at(values).imag])
            for read in (movement.position, movement.velocity)
            for plan in [read(centre).at(values)]
        )
        laws = [
            own.law
            for own in mechanism.given
            if own.implied and mechanism.owners[own.coordinate].name in (name, height.name)
        ]
        rise = math.atan2(velocity[2], math.hypot(*velocity[:2]))
        angles = (math.atan2(velocity[1], velocity[0]), rise, math.pi / 2 - rise)
        sizes = [(dim.SPEED, math.hypot(*velocity)), *((dim.ANGLE, own) for own in angles)]
        given = (parameter_of_size(page, laws, *own) for own in sizes)
        letter = page.letter(centre) if len(mechanism.heights) > 1 else None
        particles.append(particles_in_space.Flying(at, velocity, letter, *given))
    return particles_in_space.figure(particles)
