"""Problems in which a contact lets go, with g = 10 m/s²."""

G = 10


def problem(*tables, find=None, duration=None, head=""):
    asked = f"find = [{', '.join(find)}]\n" if find else ""
    run = f"[simulation]\nduration = {duration}\n" if duration else ""
    return f'gravity = "{G} m/s^2"\n{head}\n{asked}' + "\n".join([*tables, run])


def body(name, shape, joint, mass=1, more=""):
    return f'[bodies.{name}]\nshape = "{shape}"\nmass = {mass}\n{more}\njoint = {{ {joint} }}'


def force(at, value, direction):
    return f'[[forces]]\ntype = "force"\nat = "{at}"\nvalue = "{value}"\ndirection = "{direction}"'


def block(joint="", more=""):
    slider = f'type = "slider", to = "ground", coordinate = "x"{joint}'
    return body("block", "block", slider, more=more)


def bob(joint=", two_sided = false"):
    """With v² = 3.5 g L, its cord goes slack at 120°, and it passes through its lowest point."""
    pin = f'type = "pin", to = "ground", coordinate = "theta", from = "down"{joint}'
    return body("bob", "pendulum", pin, more="length = 1") + '\n[initial]\ntheta_dot = "sqrt(35)"'


def puck(curve, initial):
    path = f'type = "path", to = "ground", coordinate = "s", curve = {curve}, two_sided = false'
    return body("puck", "particle", path) + f'\n[initial]\n{initial}\n[parameters]\nR = "1 m"'


# It lifts off at t = 1 s. After that y = 10 (t − 1)³/6.
LIFTED = block(), force("block", "10*t", "up"), force("block", 2, "right")

# It tips where 1 m × t N/s is its weight times half its width, at t = 2.5 s.
PUSHED_HIGH = (
    block(", friction = 0.9", "width = 0.5\nheight = 1\npoints = { A = [0, 0.5] }"),
    force("block.A", "t", "right"),
)

# The cord holds 10 − 5t newtons, so after t = 2 s the weight rises by 5 (t − 2)³/6.
HOISTED = (
    "[ground]\npoints = { A = [0, 1] }",
    body("weight", "block", 'type = "slider", to = "ground", axis = "up", coordinate = "y"'),
    force("weight", "5*t", "up"),
    '[[constraints]]\ntype = "cable"\nname = "cord"\n'
    'between = ["weight", "ground.A"]\nalong = "up"',
)

# Its top leaves the wall at two thirds of its first height.
LADDER = (
    body("foot", "particle", 'type = "slider", to = "ground", coordinate = "x"', mass=0),
    body(
        "rod",
        "rod",
        'type = "pin", to = "foot", coordinate = "theta", from = "up"',
        1,
        "length = 2",
    ),
    '[[constraints]]\ntype = "slot"\nname = "wall"\n'
    'point = "rod.end"\nthrough = "ground"\naxis = "up"',
    '[initial]\ntheta = "30 deg"\nx = 1',
)
