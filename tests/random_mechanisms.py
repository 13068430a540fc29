"""Random planar trees as problem files: every shape, joint and common force, in any mix."""

from hypothesis import strategies as st

DIRECTIONS = ["right", "up", "left", "down", "25 deg", "-40 deg"]
SIZES = {
    "particle": {},
    "block": {"width": 0.5, "height": 0.3},
    "rod": {"length": 1.0},
    "pendulum": {"length": 0.9},
    "disk": {"radius": 0.25},
    "hoop": {"radius": 0.3},
    "sphere": {"radius": 0.2},
}
JOINTS = {
    "particle": ["slider", "polar", "free", "path", "fixed"],
    "block": ["slider", "pin", "pin-slider"],
    "rod": ["pin", "pin-slider", "fixed", "free"],
    "pendulum": ["pin"],
    "disk": ["rolling", "track", "pin"],
    "hoop": ["rolling", "pin"],
    "sphere": ["rolling", "track"],
}


class _File:
    def __init__(self, rng, held):
        self.rng, self.held = rng, held
        self.parameters = {"g": 9.81}
        self.initial, self.tables = {}, []

    def parameter(self, name, usual):
        self.parameters[name] = round(usual * self.rng.uniform(0.8, 1.25), 2)
        return name

    def coordinate(self, name, usual=0.0):
        self.initial[name] = round(usual + self.rng.uniform(-0.3, 0.3), 2)
        self.initial[f"{name}_dot"] = round(self.rng.uniform(-0.5, 0.5), 2)
        return name

    def joint(self, kind, n):
        choice, coordinate = self.rng.choice, self.coordinate
        turning = {"from": choice(DIRECTIONS), "sense": choice(["cw", "ccw"])}
        if kind == "pin":
            relative = choice([False, True])
            return turning | {"coordinate": coordinate(f"theta_{n}"), "relative": relative}
        if kind == "slider":
            return {"axis": choice(DIRECTIONS), "coordinate": coordinate(f"x_{n}")}
        if kind == "pin-slider":
            names = [coordinate(f"x_{n}"), coordinate(f"theta_{n}")]
            return turning | {"axis": choice(DIRECTIONS), "coordinates": names}
        if kind == "polar":
            return turning | {"coordinates": [coordinate(f"r_{n}", 1.2), coordinate(f"theta_{n}")]}
        if kind == "free":
            return {"coordinates": [coordinate(f"x_{n}"), coordinate(f"y_{n}")]}
        if kind == "path":
            q, p = coordinate(f"x_{n}"), self.parameter(f"p_{n}", 0.8)
            return {"coordinate": q, "curve": [q, f"{q}^2/(2*{p})"]}
        if kind == "rolling":
            measures = choice(["travel", "spin"])
            name = coordinate(f"x_{n}" if measures == "travel" else f"theta_{n}")
            axis = choice(["right", "left", "-20 deg"])
            return {"axis": axis, "measures": measures, "coordinate": name}
        if kind == "track":
            track = {"radius": self.parameter(f"c_{n}", 1.0), "side": choice(["inside", "outside"])}
            return turning | {
                "type": "rolling",
                "track": track,
                "coordinate": coordinate(f"phi_{n}"),
            }
        return {"angle": choice(DIRECTIONS)}

    def body(self, n, points):
        shape = self.rng.choice(list(SIZES))
        kind = self.rng.choice([k for k in JOINTS[shape] if k != "fixed" or n > 1])
        fields = {"shape": shape, "mass": self.parameter(f"m_{n}", 2.0)}
        for key, usual in SIZES[shape].items():
            fields[key] = self.parameter(f"{'R' if key == 'radius' else key[0]}_{n}", usual)
        to = self.rng.choice(points[-2:])
        fields["joint"] = {"type": kind, "to": to} | self.joint(kind, n)
        if self.held and kind in ("slider", "rolling", "track"):
            fields["joint"]["two_sided"] = True
        self.tables.append((f"[bodies.b{n}]", fields))
        return f"b{n}.end" if "length" in fields else f"b{n}"

    def force(self, n, points):
        choice = self.rng.choice
        ends = self.rng.sample(points, 2)
        bodies = [end.partition(".")[0] for end in ends]
        kind = choice(["spring", "damper", "torsion-spring", "torsion-damper", "force", "torque"])
        key, letter, usual = ("stiffness", "k", 20) if "spring" in kind else ("damping", "b", 1)
        if kind == "force":
            fields = {"at": choice(points[1:]), "direction": choice(DIRECTIONS)}
            fields |= {"value": self.parameter(f"F_{n}", 3), "follows": choice([False, True])}
        elif kind == "torque":
            fields = {"on": choice(points[1:]).partition(".")[0], "sense": choice(["cw", "ccw"])}
            fields["value"] = self.parameter(f"tau_{n}", 0.5) + "*cos(3*t)"
        else:
            fields = {"between": bodies if "torsion" in kind else ends}
            fields[key] = self.parameter(f"{letter}_{n}", usual / (10 if "torsion" in kind else 1))
            fields |= {} if "torsion" in kind else {"along": choice(DIRECTIONS[:4])}
        self.tables.append(("[[forces]]", {"type": kind} | fields))


def _value(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(v)}" for key, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


def mechanism_text(rng, most_bodies=3, duration=0.3, held=True):
    """Unless they are `held`, bodies may lift off."""
    file, points = _File(rng, held), ["ground"]
    for n in range(1, rng.randint(1, most_bodies) + 1):
        points.append(file.body(n, points))
    for n in range(1, rng.randint(0, 3) + 1):
        file.force(n, points)
    tables = [("[parameters]", file.parameters), *file.tables, ("[initial]", file.initial)]
    tables += [("[simulation]", {"duration": duration})] * bool(duration)
    return 'gravity = "g"\n' + "".join(
        f"\n{head}\n" + "".join(f"{key} = {_value(v)}\n" for key, v in fields.items())
        for head, fields in tables
    )


def mechanism_texts(**options):
    # A seed for each example, since hypothesis's own choices crowd at the simplest tree.
    return st.randoms(use_true_random=True).map(lambda rng: mechanism_text(rng, **options))
