"""The Cartesian coordinates of the bodies, and the equations that the joints put on them."""

from collections import Counter
from dataclasses import dataclass

from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.partitioned.cartesian import Cartesian, Method
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model.forces import Contact, Track


@dataclass(frozen=True)
class Group:
    kind: str
    count: int
    equations: int  # of them all


@dataclass(frozen=True)
class Constraints(View):
    template = "partitioned/constraints"

    method: Method
    has_terrain: bool
    has_track: bool
    rough_loop: bool
    bodies: list[tuple[int, Noun]]
    x: Name
    y: Name
    angle: Name
    extra: list[tuple[Name, str]]  # the other coordinates, each with its kind
    size: Step
    groups: list[Group]
    count: Step  # of the equations
    timed: bool


@dataclass(frozen=True)
class Freedoms(View):
    template = "partitioned/freedoms-key"

    count: int


def view(cartesian: Cartesian) -> Constraints:
    page, model, mechanism = cartesian.page, cartesian.model, cartesian.model.mechanism
    kinds = {row.owner: cartesian.owner(index).kind for index, row in enumerate(model.rows)}
    alike = Counter((kind, len(model.rows_of(owner))) for owner, kind in kinds.items())
    groups = [Group(kind, count, count * each) for (kind, each), count in alike.items()]
    extra = [
        (name, coordinate.kind)
        for name, coordinate in zip(cartesian.columns, model.frames.coordinates, strict=True)
        if coordinate.kind in ("path", "line")
    ]
    height, breadth = cartesian.start.kinematics.system.constant[:, :-2].shape
    size, count = 3 * len(mechanism.bodies) + len(extra), sum(own.equations for own in groups)
    return Constraints(
        cartesian.method,
        has_terrain=any(isinstance(force, Contact) for force in mechanism.forces),
        has_track=any(isinstance(force, Track) for force in mechanism.forces),
        rough_loop=mechanism.has_loops and bool(model.rough),
        bodies=[(cartesian.numbers[name], page.noun(name)) for name in mechanism.bodies],
        x=Name(cartesian.stems["x"]),
        y=Name(cartesian.stems["y"]),
        angle=Name(cartesian.stems["angle"]),
        extra=extra,
        size=page.step(Name("n", means=breadth), m.of(size), on=page.given),
        groups=groups,
        count=page.step(Name("m", means=height), m.of(count), on=page.given),
        timed=bool(mechanism.motion),
    )
