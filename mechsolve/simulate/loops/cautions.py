"""Where a linkage's model holds what a real cord or wheel would not."""

from mechsolve.algebra.sums import Sum
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.measures import contact_force
from mechsolve.model.joints import Roller
from mechsolve.simulate.cautions import Caution
from mechsolve.simulate.events import first_negative
from mechsolve.simulate.loops.formulation import LinkageTrajectory
from mechsolve.simulate.loops.instants import Instant


def cautions(
    analysis: Analysis, start: Instant, passage: LinkageTrajectory | None
) -> list[Caution]:
    """A linkage's sliders run in closed guides, so only cords and rolling contacts are watched."""
    linkage = analysis.linkage
    watched = [
        Caution("slack", cable.name or "", Sum.of(tension), 0, ("constraints", index))
        for index, cable in enumerate(linkage.constraints)
        for tension in analysis.forces_of(index)
        if cable.kind == "cable"
    ]
    watched += [
        Caution("lift-off", name, Sum.of(normal), 0, (*body.path, "joint"))
        for name, body in linkage.bodies.items()
        if isinstance(body.joint, Roller) and linkage.gravity
        if (normal := contact_force(analysis.tree, name, "N")) is not None
    ]
    found = []
    for caution in watched:
        if (force := start.value(caution.force)) is None:
            continue
        time = 0.0 if force < -1e-9 else None
        if passage and abs(passage.history([caution.force])).max() > 1e-9:
            time = first_negative(passage, caution.force)
        if time is not None:
            found.append(caution._replace(time=time))
    return found
