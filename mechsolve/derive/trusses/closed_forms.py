"""As much of a truss's solution as can be had in symbols."""

from dataclasses import dataclass

from mechsolve.algebra.sums import Sum
from mechsolve.derive.trusses import joints
from mechsolve.derive.trusses.formulae import Formulae, Response, formulae_of
from mechsolve.model.structure import Structure


@dataclass(frozen=True)
class MethodOfJoints:
    order: list[joints.Cut]
    # These two only where there are no numbers.
    lengths: dict[str, Sum] | None
    forces: dict[joints.Unknown, Sum]


@dataclass(frozen=True)
class ClosedForms:
    measures: dict[str, Sum]
    formulae: Formulae | None = None  # the stiffness equations of a small truss
    response: Response | None = None  # their solution, where there are no numbers
    joints: MethodOfJoints | None = None  # where there is no material


def closed_forms(structure: Structure) -> ClosedForms:
    if structure.lacks:
        return _by_joints(structure)
    if (formulae := formulae_of(structure)) is None:
        return ClosedForms({})
    forms = {name: formulae.closed_form(own) for name, own in structure.measures.items()}
    measures = {name: form for name, form in forms.items() if form is not None}
    return ClosedForms(measures, formulae, None if structure.has_numbers else formulae.response())


def _by_joints(structure: Structure) -> ClosedForms:
    order = joints.cuts(structure)
    lengths = joints.lengths_of(structure) if order and not structure.has_numbers else None
    forces = joints.forces_of(structure, order, lengths) if lengths else {}
    measures = {}
    for name, own in structure.measures.items():
        if own.subject in forces:
            area = structure.members[own.subject].area if own.kind == "stress" else 1
            measures[name] = forces[own.subject] / area
    return ClosedForms(measures, joints=MethodOfJoints(order, lengths, forces))
