"""A mechanism of pins, linear springs and constant torques, built again in Exudyn."""

import exudyn
import numpy as np
from exudyn import itemInterface as items

from mechsolve.model.fields import GROUND, Place
from mechsolve.simulate.partitioned.engine import Engine

METHODS = ("GeneralizedAlpha", "TrapezoidalIndex2")


def exudyn_end(engine: Engine, method: str, steps: int) -> np.ndarray:
    """The final Cartesian coordinates."""
    container = exudyn.SystemContainer()
    model = container.AddSystem()
    _build(model, engine)
    settings = exudyn.SimulationSettings()
    settings.solutionSettings.writeSolutionToFile = False
    integration = settings.timeIntegration
    integration.endTime, integration.numberOfSteps = engine.mechanism.simulation.duration, steps
    integration.verboseMode = 0
    integration.newton.useModifiedNewton = True
    integration.newton.relativeTolerance = integration.newton.absoluteTolerance = 1e-11
    integration.generalizedAlpha.computeInitialAccelerations = True
    model.SolveDynamic(settings, solverType=getattr(exudyn.DynamicSolverType, method))
    return engine.start.pose.q + model.systemData.GetODE2Coordinates()


def _build(model, engine: Engine) -> None:
    mechanism, number = engine.mechanism, engine.model.frames.number
    bodies = {GROUND: model.AddObject(items.ObjectGround())}
    for (name, body), place in zip(
        mechanism.bodies.items(), engine.start.pose.q.reshape(-1, 3), strict=True
    ):
        node = model.AddNode(items.NodeRigidBody2D(referenceCoordinates=place))
        mass, inertia = number(body.shape.mass), number(body.shape.inertia)
        bodies[name] = model.AddObject(
            items.ObjectRigidBody2D(physicsMass=mass, physicsInertia=inertia, nodeNumber=node)
        )

    def marker(place: Place, kind=items.MarkerBodyPosition):
        arm = engine.gauges.arm(place)
        local = [arm.real, arm.imag, 0]
        return model.AddMarker(kind(bodyNumber=bodies[place.body], localPosition=local))

    pins = [(body.joint.to, body.anchor) for body in mechanism.bodies.values()]
    for ends in [*pins, *(constraint.between for constraint in mechanism.constraints)]:
        model.AddObject(items.ObjectJointRevolute2D(markerNumbers=list(map(marker, ends))))
    for force in mechanism.forces:
        if force.kind == "spring":
            spring = items.ObjectConnectorSpringDamper(
                markerNumbers=list(map(marker, force.between)),
                referenceLength=number(force.length),
                stiffness=number(force.stiffness),
            )
            model.AddObject(spring)
        else:
            on = marker(Place(force.on, "com"), items.MarkerBodyRigid)
            torque = [0, 0, force.sense * number(force.value)]
            model.AddLoad(items.LoadTorqueVector(markerNumber=on, loadVector=torque))
    model.Assemble()
