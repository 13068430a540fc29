"""A sign flipped in either side of any element must keep the problem from being published."""

from dataclasses import replace

import pytest
from spoiling import coriolis, each_load, field, negated, spoil
from support import library_file, mechanism_of, messages, outcome_of

from mechsolve.derive.derivation import derive_both
from mechsolve.derive.lagrange import equations
from mechsolve.derive.newton_euler import free_bodies, movement
from mechsolve.model import constraints, forces, joints
from mechsolve.model.forces import streams
from mechsolve.model.interfaces import Work
from mechsolve.verify.gate import compare_methods


def turn(name):
    return lambda travel: travel._replace(body=field(name)(travel.body))


def each_work(works):
    return [Work(-work.effort, work.speed) for work in works]


def contact_side(support):
    return support._replace(reactions=tuple(map(field("offset"), support.reactions)))


def each_drive(drives):
    return tuple(field("direction" if drive.direction else "couple")(drive) for drive in drives)


TURNS = [("pose", field("angle")), *(("travel", turn(n)) for n in ("angle", "omega", "alpha"))]
OFFSET = [("pose", field("offset")), ("travel", field("offset"))]
SLIDES = [*OFFSET, ("travel", field("velocity")), ("travel", field("acceleration"))]
FRICTION = [("slip", negated), ("unit_friction", field("direction"))]
STORES = [("potential", negated), ("loads", each_load)]
WORKS = [("works", each_work), ("loads", each_load)]
HOLDS = [("violation", negated), ("loads", each_load)]
ELEMENTS = [
    (joints.Pin, "cart-inverted-rod", TURNS),
    (joints.Pin, "rotating-unbalance", [("drives", each_drive)]),
    (joints.Slider, "cart-inverted-rod", SLIDES),
    (joints.Slider, "kapitza-pendulum", [("drives", each_drive)]),
    (joints.Slider, "block-on-rough-incline", FRICTION),
    (joints.Skidding, "hoop-rolls-or-slips", [*SLIDES, *TURNS, *FRICTION]),
    (joints.Path, "bead-on-rough-ring", SLIDES + FRICTION),
    (joints.PinSlider, "bounce-and-pitch", SLIDES + TURNS),
    (joints.Rolling, "cart-rolling-disk", [*SLIDES, *TURNS, ("support", contact_side)]),
    (joints.TrackRolling, "ball-leaves-dome", [*OFFSET, *TURNS, ("support", contact_side)]),
    (joints.Polar, "cart-spring-pendulum", SLIDES + TURNS),
    (joints.Free, "projectile", SLIDES),
    (joints.Path, "bead-on-parabola", SLIDES),
    (joints.Fixed, "pivoted-bar-us-units", TURNS),
    (forces.Spring, "cart-inverted-rod", STORES),
    (forces.Spring, "pendulum-with-spring", STORES),
    (forces.Spring, "hardening-spring", STORES),
    (forces.Attraction, "satellite", STORES),
    (forces.TorsionSpring, "geared-shafts", STORES),
    (forces.Damper, "cart-rolling-disk", WORKS),
    (forces.Damper, "pendulum-with-spring", WORKS),
    (forces.TorsionDamper, "geared-shafts", WORKS),
    (forces.Drag, "projectile", WORKS),
    (forces.LevelSurface, "puck-on-turntable", WORKS),
    (forces.TurningPlane, "banked-bobsled", [("potential", negated), ("inward", negated)]),
    (streams.Rocket, "sounding-rocket", WORKS),
    (streams.Jet, "jet-on-cart", WORKS),
    (streams.Engine, "jet-boat", WORKS),
    (forces.AppliedForce, "cart-inverted-rod", WORKS),
    (forces.AppliedTorque, "planet-gear", WORKS),
    (constraints.Cable, "atwood-machine", HOLDS),
    (constraints.Rack, "rack-and-pinion", HOLDS),
    (constraints.Gear, "planet-gear", HOLDS),
]


def agree(mechanism):
    return all(check.passed for check in compare_methods(derive_both(mechanism)))


@pytest.mark.parametrize(
    ("element", "problem", "flips"), ELEMENTS, ids=[f"{e.kind}-{p}" for e, p, _ in ELEMENTS]
)
def test_a_flipped_sign_in_either_face_is_caught(element, problem, flips, monkeypatch):
    mechanism = mechanism_of(library_file(problem))
    assert agree(mechanism)

    for method, change in flips:
        with monkeypatch.context() as patch:
            spoil(patch, element, method, change)
            assert not agree(mechanism), method


def each_energy(terms):
    return tuple(map(field("value"), terms))


def weights(loads):
    for own in loads.values():
        own[:] = [replace(w, direction=-w.direction) if w.role == "weight" else w for w in own]
    return loads


@pytest.mark.parametrize(
    ("owner", "method", "change"),
    [
        (equations, "kinetic_energies", each_energy),
        (equations, "_height", negated),
        (free_bodies, "_given_loads", weights),
        (movement.Leg, "acceleration_terms", coriolis),
    ],
)
def test_a_flipped_sign_of_inertia_or_weight_is_caught(owner, method, change, monkeypatch):
    spoil(monkeypatch, owner, method, change)

    assert not agree(mechanism_of(library_file("cart-spring-pendulum")))


def test_a_mismatch_is_not_published_and_shows_the_differing_terms(monkeypatch):
    spoil(monkeypatch, forces.Spring, "loads", each_load)

    outcome = outcome_of(library_file("cart-inverted-pendulum"))

    assert (outcome.status, outcome.render, outcome.results["verified"]) == (1, None, False)
    assert "in the equation of x, Newton-Euler less Lagrange is -2*k*x" in messages(outcome)
