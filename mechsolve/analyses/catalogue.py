"""Every analysis of every route, in the order of a full solution and of its key.

They are named, not imported, so that a problem loads only those of its own route.
"""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from mechsolve.analyses.analysis import Analysis, Route
from mechsolve.model.problem import RouteName

ANALYSES = {
    RouteName.TREE: (
        "statement.sections:OfTree",
        "unknowns.sections:Found",
        "stages.sections:Supposed",
        "trees.sections:Kinematics",
        "trees.sections:NewtonEuler",
        "trees.sections:Equations",
        "trees.sections:Lagrange",
        "trees.sections:CrossCheck",
        "trees.sections:Reactions",
        "stages.sections:WhileInContact",
        "stages.sections:Events",
        "stages.sections:LettingGo",
        "stages.sections:LaterEvents",
        "vibration.sections:TreeLinearization",
        "vibration.sections:PlanarModes",
        "vibration.sections:Harmonic",
        "trees.sections:Conserved",
        "simulation.sections:OfTree",
        "stages.sections:InStages",
        "unknowns.sections:Unknowns",
        "questions.sections:Questions",
        "questions.sections:Confirmed",
        "stages.sections:Record",
    ),
    RouteName.LINKAGE: (
        "statement.sections:OfLinkage",
        "unknowns.sections:Found",
        "stages.sections:Supposed",
        "linkages.sections:Mobility",
        "linkages.sections:Position",
        "linkages.sections:Velocity",
        "linkages.sections:InstantCentres",
        "linkages.sections:Acceleration",
        "linkages.sections:NewtonEuler",
        "linkages.sections:VirtualWork",
        "linkages.sections:Lagrange",
        "linkages.sections:CrossCheck",
        "stages.sections:Events",
        "stages.sections:LettingGo",
        "stages.sections:LaterEvents",
        "vibration.sections:LinkageLinearization",
        "vibration.sections:PlanarModes",
        "vibration.sections:Harmonic",
        "simulation.sections:Cycle",
        "simulation.sections:OfLinkage",
        "stages.sections:InStages",
        "linkages.sections:Partitioning",
        "unknowns.sections:Unknowns",
        "questions.sections:Questions",
        "questions.sections:Confirmed",
        "stages.sections:Record",
    ),
    RouteName.PARTITIONED: (
        "statement.sections:InNumbers",
        "unknowns.sections:Found",
        "stages.sections:Supposed",
        "partitioned.sections:Constraints",
        "partitioned.sections:Partitioning",
        "partitioned.sections:Equations",
        "partitioned.sections:Reactions",
        "stages.sections:Events",
        "stages.sections:LettingGo",
        "stages.sections:LaterEvents",
        "simulation.sections:InNumbers",
        "stages.sections:InStages",
        "vibration.sections:NumericLinearization",
        "vibration.sections:NumericModes",
        "vibration.sections:Harmonic",
        "partitioned.sections:CrossCheck",
        "unknowns.sections:Unknowns",
        "questions.sections:Questions",
        "questions.sections:Confirmed",
        "stages.sections:Record",
    ),
    RouteName.ARM: (
        "statement.sections:OfArm",
        "arms.geometry_sections:Kinematics",
        "arms.geometry_sections:Velocities",
        "arms.geometry_sections:Forces",
        "arms.geometry_sections:Differentiation",
        "arms.geometry_sections:Axes",
        "arms.geometry_results:Tasks",
        "arms.geometry_sections:Singularities",
        "arms.geometry_sections:Isotropy",
        "arms.geometry_sections:Manipulability",
        "arms.geometry_sections:Statics",
        "arms.geometry_sections:Load",
        "arms.geometry_sections:Transfers",
        "arms.geometry_sections:EulerAngles",
        "workspaces.sections:Workspace",
        "arms.geometry_sections:Inertia",
        "arms.dynamics_sections:NewtonEuler",
        "arms.dynamics_sections:Lagrange",
        "arms.dynamics_sections:Equations",
        "arms.dynamics_sections:Cartesian",
        "arms.dynamics_sections:Claims",
        "arms.motion_results:Moving",
        "arms.dynamics_sections:Trajectory",
        "arms.dynamics_sections:Accelerations",
        "arms.dynamics_sections:Conserved",
        "arms.dynamics_sections:Recursion",
        "vibration.sections:ArmLinearization",
        "vibration.sections:ArmModes",
        "vibration.sections:Harmonic",
        "simulation.sections:OfArm",
    ),
    RouteName.TRUSS: (
        "statement.sections:OfTruss",
        "trusses.sections:Joints",
        "trusses.sections:Stiffness",
        "trusses.sections:Forces",
        "trusses.sections:Rates",
        "trusses.sections:Adjoint",
        "trusses.sections:Hessian",
        "trusses.sections:CrossCheck",
        "trusses.sections:Predictions",
        "trusses.sections:Sizing",
    ),
}


@cache
def analyses_of(route: RouteName) -> list[Analysis[Any, Any]]:
    return [resolve_name(f"mechsolve.analyses.{name}")() for name in ANALYSES[route]]


def route_of(name: RouteName) -> Route[Any, Any]:
    return resolve_name(f"mechsolve.analyses.{name}.route:ROUTE")
