"""The same system, typed in other ways, has the same answers; and they are those of physics."""

import math
import random

import pytest
import tomlkit
from support import messages, outcome_of, results_of

from mechsolve.pipeline import kinds

G = 9.81
OPPOSITE = {"right": "left", "left": "right", "up": "down", "down": "up"}
MIRRORED = {"right": "left", "left": "right"}


class Typist:
    """Makes at random the choices that are the author's, and that must not matter."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.hand = -1 if seed % 2 else 1  # -1 mirrors the system in the y axis
        self.coin = lambda: chance.choice((1, -1))

    def way(self, word):
        return word if self.hand > 0 else MIRRORED.get(word, word)

    def either(self, word):
        return word if self.coin() > 0 else OPPOSITE[word]

    def tie(self, kind, first, second, along=None, **keys):
        keys |= {"along": self.either(along)} if along else {}
        return {"type": kind, "between": [first, second][:: self.coin()], **keys}

    def rim(self, body, side):
        return {"rim": body, "side": self.way(side)}

    def push(self, at, value, direction):
        return {"type": "force", "at": at, "value": value, "direction": self.way(direction)}


def block(mass, coordinate, axis="right", to="ground", shape="block", **keys):
    joint = {"type": "slider", "to": to, "axis": axis, "coordinate": coordinate, **keys}
    return {"shape": shape, "mass": mass, "joint": joint}


def disk(mass, radius, coordinate, to="ground"):
    joint = {"type": "pin", "to": to, "coordinate": coordinate}
    return {"shape": "disk", "mass": mass, "radius": radius, "joint": joint}


def towed(typist):
    return {
        "independent": ["x"],
        "find": [{"tension": "rope"}],
        "bodies": {
            "car": block(1000, "x", typist.either("right")),
            "trailer": block(500, "y", typist.either("right")),
        },
        "constraints": [typist.tie("cable", "car", "trailer", "right", name="rope")],
        "forces": [typist.push("car", 3000, "right")],
    }, [1000]


def towed_later(typist):
    """The rope carries nothing at the start."""
    problem, _ = towed(typist)
    problem["forces"][0]["value"] = "3000*t"
    problem["find"][0]["when"] = {"t": 2}
    return problem, [2000]


def atwood(typist):
    return {
        "gravity": G,
        "independent": ["x"],
        "find": [{"tension": "one"}, {"tension": "two"}],
        "bodies": {
            "pulley": disk(2, 0.1, "theta"),
            "heavy": block(3, "x", typist.either("up")),
            "light": block(1, "y", typist.either("up")),
        },
        "constraints": [
            typist.tie("cable", typist.rim("pulley", "left"), "heavy", "up", name="one"),
            typist.tie("cable", typist.rim("pulley", "right"), "light", "up", name="two"),
        ],
    }, [3 * G * 0.6, G * 1.4]


def one_sided_laws(typist):
    """A block moves away from a wall, held by elements that are stiffer when they lengthen."""
    axis = typist.either("right")
    sign = 1 if axis == typist.way("right") else -1
    return {
        "find": [{"tension": "spring"}, {"tension": "damper"}, {"value": f"{sign}*x_ddot"}],
        "ground": {"points": {"W": [-typist.hand, 0]}},
        "bodies": {"cart": block(2, "x", axis)},
        "forces": [
            typist.tie("spring", "ground.W", "cart", "right", name="spring", law="50*s + 300*s^2"),
            typist.tie(
                "damper", "ground.W", "cart", "right", name="damper", law="4*v + 1.5*abs(v)"
            ),
        ],
        "initial": {"x": 0.1 * sign, "x_dot": 2 * sign},
    }, [8, 11, -9.5]


def measured_from_afar(typist):
    """Where its coordinate is 0, the cart would be behind the wall."""
    problem, _ = one_sided_laws(typist)
    problem["ground"]["points"]["W"] = [0.05 * typist.hand, 0]
    spring = {"between": ["ground.W", "cart"], "along": typist.way("right"), "stretch": -0.08}
    problem["forces"][0] |= spring
    return problem, [1.12, 11, -6.06]


def hung(typist):
    spring = typist.tie("spring", "ground.C", "load", "up", name="spring", stiffness=800)
    return {
        "gravity": G,
        "find": [{"tension": "spring"}],
        "ground": {"points": {"C": [0, 1]}},
        "bodies": {"load": block(2, "y", typist.either("up"))},
        "forces": [spring | {"stretch": "static"}],
    }, [2 * G]


def rack(typist):
    """Teeth count as positive when they turn the pinion counter-clockwise."""
    return {
        "independent": ["x"],
        "find": [{"tension": "teeth"}],
        "bodies": {"bar": block(3, "x", typist.either("right")), "pinion": disk(2, 0.1, "theta")},
        "constraints": [
            typist.tie("rack", typist.rim("pinion", "bottom"), "bar", "right", name="teeth")
        ],
        "forces": [typist.push("bar", 8, "right")],
    }, [2 * typist.hand]


def ring_gear(typist):
    return {
        "independent": ["theta"],
        "find": [{"tension": "teeth"}],
        "ground": {"points": {"P": [0.2 * typist.hand, 0]}},
        "bodies": {"ring": disk(6, 0.3, "phi"), "pinion": disk(2, 0.1, "theta", "ground.P")},
        "constraints": [typist.tie("gear", "ring", "pinion", name="teeth", internal=True)],
        "forces": [{"type": "torque", "on": "pinion", "value": 0.8}],
    }, [6]


def on_circle(typist, start, find, **keys):
    """A bead at an angle from the level radius of a unit circle, with that angle's rate."""
    turn, (angle, rate) = typist.coin(), start
    curve = [f"{typist.hand}*R*cos(u)", f"{turn}*R*sin(u)"]
    joint = {"type": "path", "to": "ground", "coordinate": "u", "curve": curve, **keys}
    return {
        "gravity": G,
        "find": find,
        "parameters": {"R": "1 m"},
        "bodies": {"bead": {"shape": "particle", "mass": 1, "joint": joint}},
        "initial": {"u": turn * angle, "u_dot": turn * rate},
        "simulation": {"duration": 0.8, "tolerance": 1e-8},
    }


def dome(typist):
    find = [{"normal": "bead"}, {"speed": "bead", "when": {"lift_off": "bead"}}]
    height = math.sin(1.4)
    return on_circle(typist, (1.4, 0), find), [G * height, math.sqrt(2 / 3 * G * height)]


def inside_a_loop(typist):
    """It starts in the upper half, pressed against the track above it."""
    find = [{"normal": "bead"}, {"speed": "bead", "when": {"lift_off": "bead"}}]
    height = math.sin(0.3)
    return on_circle(typist, (0.3, 3), find), [9 - G * height, math.sqrt(3 + 2 / 3 * G * height)]


def rough_bowl(typist):
    find = [{"normal": "bead"}, {"friction": "bead"}]
    normal = 4 + G * math.sin(1)
    return on_circle(typist, (-1, -2), find, friction=0.2), [normal, 0.2 * normal]


def against_a_wall(typist):
    axis = random.Random(typist.coin()).choice([typist.either("up"), "90 deg", "-90 deg"])
    return {
        "gravity": G,
        "find": [{"normal": "crate"}, {"lift_off": "crate"}],
        "bodies": {"crate": block(2, "y", axis)},
        "forces": [typist.push("crate", "30 - 60*t", "right")],
    }, [30, 0.5]


def off_a_tilting_plank(typist):
    """The plank is raised steadily, while a growing force lifts the block at its pivot."""
    side, sense = ("right", "ccw") if typist.hand > 0 else ("left", "cw")
    joint = {"type": "pin", "to": "ground", "coordinate": "theta", "from": side, "sense": sense}
    return {
        "gravity": G,
        "find": [{"lift_off": "crate"}],
        "bodies": {
            "plank": {"shape": "rod", "mass": 1, "length": 1, "joint": joint},
            "crate": block(1, "s", typist.either("right"), "plank"),
        },
        "motion": {"theta": "0.1*t", "s": 0},
        "forces": [typist.push("crate", "20*t", "up")],
    }, [G / 20]


def ladder(typist):
    sense = "ccw" if typist.hand > 0 else "cw"
    joint = {"type": "pin", "to": "foot", "coordinate": "theta", "from": "up", "sense": sense}
    wall = {"type": "slot", "name": "wall", "point": "ladder.end", "through": "ground"}
    return {
        "gravity": G,
        "independent": ["theta"],
        "find": [{"tension": "wall"}, {"value": "theta", "when": {"slack": "wall"}}],
        "bodies": {
            "foot": block(0, "x", typist.way("right"), shape="particle"),
            "ladder": {"shape": "rod", "mass": 4, "length": 2, "joint": joint},
        },
        "constraints": [wall | {"axis": typist.either("up")}],
        "initial": {"theta": 0.5, "x": 1},
        "simulation": {"duration": 0.55},
    }, [3 * G * math.sin(0.5) * math.cos(0.5), math.acos(2 / 3 * math.cos(0.5))]


def bead_in_a_slot(typist):
    """The slot's force is positive toward its upper side, whichever way its axis is typed."""
    slope = (30 if typist.hand > 0 else 150) - 90 * (1 - typist.coin())
    slot = {"type": "slot", "name": "slot", "point": "bead", "through": "ground"}
    joint = {"type": "free", "to": "ground", "coordinates": ["x", "y"]}
    return {
        "gravity": G,
        "independent": ["x"],
        "find": [{"tension": "slot"}],
        "parameters": {"beta": f"{slope} deg"},
        "bodies": {"bead": {"shape": "particle", "mass": 1, "joint": joint}},
        "constraints": [slot | {"axis": "beta"}],
    }, [G * math.cos(math.pi / 6)]


def tethered_linkage(typist):
    """A cord whose ends coincide, beside a loop: a weight hangs from the level bar of a swing."""
    joint = {"type": "pin", "to": "ground", "coordinate": "theta", "from": typist.way("right")}
    link = typist.tie("link", "bar.end", "ground.C", length=1, name="hanger")
    return {
        "gravity": G,
        "find": [{"tension": "cord"}, {"tension": "hanger"}],
        "ground": {"points": {"C": [2 * typist.hand, 1]}},
        "bodies": {
            "bar": {"shape": "rod", "mass": 2, "length": 2, "joint": joint},
            "load": block(4, "y", typist.either("up")),
        },
        "constraints": [link, typist.tie("cable", "bar.center", "load", "up", name="cord")],
    }, [4 * G, 3 * G]


def through_its_anchor(typist):
    """A damper and a spring of no length, whose ends start together and pass each other."""
    return {
        "find": [{"value": "x", "when": {"t": 1}}],
        "bodies": {"cart": block(2, "x", typist.either("right"))},
        "forces": [
            typist.tie("spring", "ground", "cart", stiffness=50, length=0),
            typist.tie("damper", "ground", "cart", damping=2),
        ],
        "initial": {"x_dot": 1},
    }, [math.exp(-0.5) * math.sin(math.sqrt(24.75)) / math.sqrt(24.75)]


def through_a_turning_anchor(typist):
    """Along an arm that turns steadily, x'' + x' + (25 − 9) x = 0."""
    problem, _ = through_its_anchor(typist)
    problem["bodies"]["cart"]["joint"]["to"] = "arm"
    problem["bodies"]["arm"] = disk(1, 1, "theta")
    problem["motion"] = {"theta": f"{3 * typist.hand}*t"}
    return problem, [math.exp(-0.5) * math.sin(math.sqrt(15.75)) / math.sqrt(15.75)]


def past_its_anchor(typist):
    """A spring of length 0.1 is crushed flat, and then pushes from the other side."""
    problem, _ = through_its_anchor(typist)
    problem["forces"] = [typist.tie("spring", "ground", "cart", stiffness=50, length=0.1)]
    problem |= {"initial": {"x": 0.1, "x_dot": -1}, "find": [{"value": "x", "when": {"t": 0.4}}]}
    # About each rest position the amplitude is 0.2, and the ends meet at 5t = π/6.
    return problem, [-0.1 - 0.2 * math.sin(2 - math.pi / 3)]


SYSTEMS = [
    towed,
    towed_later,
    atwood,
    one_sided_laws,
    measured_from_afar,
    hung,
    rack,
    ring_gear,
    dome,
    inside_a_loop,
    rough_bowl,
    against_a_wall,
    off_a_tilting_plank,
    ladder,
    bead_in_a_slot,
    tethered_linkage,
    through_its_anchor,
    through_a_turning_anchor,
    past_its_anchor,
]


@pytest.mark.parametrize("numeric", [False, True], ids=["by hand", "numeric"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_answers_do_not_depend_on_how_the_system_is_typed(system, numeric, monkeypatch):
    monkeypatch.setattr(kinds, "is_numeric", lambda _: numeric)
    for seed in (4, 5) if numeric else range(3):
        problem, expected = system(Typist(seed))
        text = tomlkit.dumps(problem)

        outcome = outcome_of(text)

        assert outcome.status == 0, text + messages(outcome)
        assert all(stage["time"] for stage in outcome.results.get("stages", ())), text
        found = [question["value"] for question in outcome.results["questions"]]
        assert found == pytest.approx(expected, rel=1e-5), text


@pytest.mark.parametrize("seed", range(4))
def test_a_cord_is_taut_with_symbols_only(seed):
    problem, _ = towed(Typist(seed))
    problem["bodies"]["car"]["mass"], problem["bodies"]["trailer"]["mass"] = "M", "m"
    problem["forces"][0]["value"], problem["find"][0]["name"] = "P", "T"
    problem |= {"symbols": ["M", "m", "P"], "answers": {"T": "m*P/(M + m)"}}

    assert results_of(tomlkit.dumps(problem))["answers"] == {"T": True}


@pytest.mark.parametrize("seed", range(4))
def test_a_cord_that_the_geometry_places_is_not_turned_round_to_be_taut(seed):
    typist = Typist(seed)
    problem, _ = towed(typist)
    problem["ground"] = {"points": {"A": [3 * typist.hand, 0]}}
    problem["bodies"]["trailer"]["joint"]["to"] = "ground.A"

    assert [stage["time"] for stage in results_of(tomlkit.dumps(problem))["stages"]] == [0]


def test_a_formula_is_marked_with_the_cord_taut():
    problem, _ = towed(Typist(0))
    problem["constraints"][0] |= {"between": ["car", "trailer"], "along": "right"}
    problem["forces"][0]["value"], problem["find"][0]["name"] = "P", "T"
    problem |= {"parameters": {"P": "3 kN"}, "answers": {"T": "P/3"}}

    assert results_of(tomlkit.dumps(problem))["answers"] == {"T": True}


def test_a_cord_that_is_taut_at_the_static_equilibrium_may_start_slack():
    problem, _ = atwood(Typist(0))
    problem["bodies"]["heavy"]["joint"]["axis"] = "down"
    spring = {"type": "spring", "between": ["ground", "light"], "along": "up", "stiffness": 1000}
    problem |= {"forces": [spring | {"stretch": "static"}], "initial": {"x": -0.2}}

    assert [stage["time"] for stage in results_of(tomlkit.dumps(problem))["stages"]] == [0]


@pytest.mark.parametrize(
    ("between", "along", "is_refused"),
    [
        (["ground.C", "load"], "down", False),
        (["load", "ground.C"], "up", False),
        (["ground.C", "load"], "up", True),
        (["load", "ground.C"], "down", True),
    ],
)
def test_a_given_stretch_must_agree_with_the_geometry(between, along, is_refused):
    problem, _ = hung(Typist(0))
    problem["forces"][0] |= {"between": between, "along": along, "stretch": 0.05}

    outcome = outcome_of(tomlkit.dumps(problem))

    if is_refused:
        assert outcome.status == 2 and "swap the two ends" in messages(outcome)
    else:
        assert outcome.results["questions"][0]["value"] == pytest.approx(40)


def with_a_support(force, find):
    return tomlkit.dumps(
        {
            "find": find,
            "supports": {"base": {"coordinate": "y", "motion": "0.1*t"}},
            "bodies": {"cart": block(2, "x")},
            "forces": [force],
        }
    )


@pytest.mark.parametrize(
    ("force", "cause"),
    [
        ({"type": "force", "at": "ground", "value": 1, "direction": "up"}, "on the ground"),
        ({"type": "drag", "at": "ground", "law": "2*v"}, "on the ground"),
        ({"type": "torque", "on": "ground", "value": 1}, "on the ground"),
        ({"type": "torque", "on": "cart", "against": "cart", "value": 1}, "cancels itself"),
        ({"type": "damper", "between": ["cart", "cart"], "damping": 1}, "both ends"),
        ({"type": "damper", "between": ["ground", "ground"], "damping": 1}, "both ends"),
        ({"type": "force", "at": "base", "value": 1, "direction": "right"}, "only on the support"),
        ({"type": "damper", "between": ["ground", "base"], "damping": 1}, "only on the support"),
    ],
)
def test_a_force_that_moves_nothing_is_refused(force, cause):
    outcome = outcome_of(with_a_support(force, ["equations"]))

    assert outcome.status == 2 and cause in messages(outcome)


def test_a_force_on_a_support_counts_in_its_drive():
    damper = {"type": "damper", "between": ["ground", "base"], "damping": 30}

    assert results_of(with_a_support(damper, [{"drive": "y"}]))["drives"]["y"] == pytest.approx(3)
