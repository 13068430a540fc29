"""Forward dynamics by recursion: its growth with the number of links, and beside other programs."""

import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.table import Row, timed
from mechsolve.numerics.trees.forward import forward_dynamics
from mechsolve.numerics.trees.recursion import recurse
from mechsolve.numerics.trees.tree import BASE, Body, Link, Tree

ROUNDS = 200
GRAVITY = np.array([0, 0, -9.81])


def rows() -> list[Row]:
    return _growth() + (_puma() if find_spec("roboticstoolbox") else [])


def _each(*works: tuple[Callable[[], object], int]) -> list[float]:
    """Seconds for one call of each. In many short turns, each gets one that nothing disturbs."""

    def once(work: Callable[[], object], calls: int) -> float:
        work()  # a simulation calls it again and again, and so finds the processor's cache warm
        return timed(lambda: [work() for _ in range(calls)]) / calls

    return np.min([[once(*work) for work in works] for _ in range(ROUNDS)], axis=0).tolist()


def _chain(size: int) -> Tree:
    """With no zero in any link that the generated code could profit from."""
    rng, links = np.random.default_rng(0), []
    for j in range(size):
        mount, axes = (Rotation.from_quat(rng.normal(size=4)).as_matrix() for _ in range(2))
        body = Body(1.0, rng.normal(size=3) / 10, axes @ np.diag([0.02, 0.03, 0.04]) @ axes.T)
        links.append(Link(BASE + j, False, mount, rng.normal(size=3) / 5, axes[0], body))
    return Tree(tuple(links), GRAVITY)


def _growth() -> list[Row]:
    arrays, generated = [], []
    for size in (200, 20):
        tree, state = _chain(size), np.random.default_rng(1).normal(size=(3, size))
        arrays.append((partial(recurse, tree, *state), 200 // size))
        generated.append((partial(forward_dynamics(tree), *state.ravel().tolist()), 200 // size))
    return [
        Row(f"Forward dynamics, 200 links, {how}", "20 links", *_each(*works), "at most 12 times")
        for how, works in (("generated code", generated), ("on arrays", arrays))
    ]


def _puma() -> list[Row]:
    """All three get the Toolbox's model, with its rotors and without its friction."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import roboticstoolbox

    robot = roboticstoolbox.models.DH.Puma560().nofriction(coulomb=True, viscous=True)
    links, mount = [], np.eye(4)
    for j, link in enumerate(robot.links):
        after = link.A(0).A
        body = Body(link.m, link.r, link.I).moved(after[:3, :3], after[:3, 3])
        rotor = link.G**2 * link.Jm
        links.append(Link(BASE + j, False, mount[:3, :3], mount[:3, 3], np.eye(3)[2], body, rotor))
        mount = after
    tree, state = Tree(tuple(links), GRAVITY), np.random.default_rng(2).normal(size=(3, 6))
    ours = partial(forward_dynamics(tree), *state.ravel().tolist())
    making = (
        f"generating the code takes {timed(partial(forward_dynamics, tree), 3) * 1e3:.0f} ms, once"
    )
    rivals = [("Robotics Toolbox `accel`", partial(robot.accel, *state), "ahead")]
    if find_spec("pinocchio"):
        rivals.append(("Pinocchio `aba`", _pinocchio(tree, state), "the compiled limit"))
    found = []
    for name, theirs, target in rivals:
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-9, err_msg=name)
        times = _each((ours, 20), (theirs, 20))
        found.append(Row("PUMA 560 forward dynamics", name, *times, target, making))
    return found


def _pinocchio(tree: Tree, state: np.ndarray) -> Callable[[], np.ndarray]:
    import pinocchio

    model = pinocchio.Model()
    for j, link in enumerate(tree.links):
        mount, body = pinocchio.SE3(link.rotation.copy(), link.position.copy()), link.body
        joint = model.addJoint(link.parent + 1, pinocchio.JointModelRZ(), mount, f"joint_{j}")
        inertia = pinocchio.Inertia(body.mass, body.com, body.inertia)
        model.appendBodyToJoint(joint, inertia, pinocchio.SE3.Identity())
    model.armature = np.array([link.rotor for link in tree.links])
    return partial(pinocchio.aba, model, model.createData(), *state)
