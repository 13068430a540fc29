import numpy as np
import pytest
from scipy.integrate import solve_ivp

from mechsolve.simulate.modes import Vibration, free_motion

SHAPES = {
    "under": lambda rate, t: (np.cos(rate * t), np.sin(rate * t)),
    "critical": lambda rate, t: (1, t),
    "over": lambda rate, t: (np.cosh(rate * t), np.sinh(rate * t)),
}


@pytest.mark.parametrize(
    ("damping", "kind"),
    [(0, "under"), (3, "under"), (12, "critical"), (30, "over")],
)
def test_the_formula_of_free_vibration_follows_the_integrated_motion(damping, kind):
    mass, stiffness, start, end = 2, 18, (0.3, -1.1), 0.9
    matrices = (np.array([[entry]], float) for entry in (mass, damping, stiffness))

    motion = free_motion(Vibration({}, *matrices), *start)

    def rates(_, state):
        return state[1], -(damping * state[1] + stiffness * state[0]) / mass

    integrated = solve_ivp(rates, (0, end), start, rtol=1e-11, atol=1e-12).y[0, -1]
    waves = np.dot(motion.amplitudes, SHAPES[motion.kind](motion.rate, end))
    assert (motion.kind, np.exp(motion.decay * end) * waves) == (kind, pytest.approx(integrated))
