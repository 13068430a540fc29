"""Pounds, cycles, unit names and bare numbers are read as their author means them."""

import math
from itertools import permutations

import pytest
from support import _through, mechanism_of, messages, outcome_of, results_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.source import read_source
from mechsolve.spec.units import read_quantity
from mechsolve.spec.variants import read_ranges

LBF, LBM, TAU = 4.4482216152605, 0.45359237, math.tau


def lines(text):
    """`a = 2 kg; b = 3` as TOML. A value that is no plain number is quoted."""
    pairs = (entry.split(" = ") for entry in text.split("; ") if entry)
    return "".join(
        f"{key} = {value}\n" if value.replace(".", "").isdigit() else f'{key} = "{value}"\n'
        for key, value in pairs
    )


def block(parameters, *forces, mass='mass = "2 slug"', top="", rest=""):
    pushes = "".join(
        f'[[forces]]\ntype = "force"\nat = "car"\ndirection = "right"\nvalue = "{value}"\n'
        for value in forces
    )
    return (
        f'{top}\n[parameters]\n{lines(parameters)}[bodies.car]\nshape = "block"\n{mass}\n'
        f'joint = {{ type = "slider", to = "ground", coordinate = "x" }}\n{pushes}{rest}'
    )


def disk(parameters, rest="", top=""):
    return (
        f'{top}\n[parameters]\n{lines(parameters)}[bodies.disk]\nshape = "disk"\nmass = "2 kg"\n'
        'radius = "1 m"\njoint = { type = "pin", to = "ground", coordinate = "theta" }\n' + rest
    )


def arm(parameters, rest, a='"1 m"', mass='"1 kg"'):
    return (
        f'kind = "manipulator"\nconvention = "standard"\n[parameters]\n{lines(parameters)}'
        f'[[links]]\njoint = "revolute"\ncoordinate = "theta"\na = {a}\nmass = {mass}\n{rest}'
    )


def truss(parameters, load='"-P"', span='"4 ft"'):
    return (
        f'kind = "structure"\n[parameters]\n{lines(parameters)}'
        f'[nodes]\na = [0, 0]\nb = [{span}, 0]\nc = [0, "4 ft"]\n[supports]\na = "pin"\nc = "pin"\n'
        f'[loads]\nb = [0, {load}]\n[defaults]\narea = "1 in^2"\nmodulus = "29e6 lb/in^2"\n'
        '[members]\nab = { between = ["a", "b"] }\ncb = { between = ["c", "b"] }\n'
    )


def metric_truss(area, modulus, parameters=""):
    text = truss(parameters, load='"-5 kN"').replace("4 ft", "4 m")
    return text.replace('"1 in^2"', area).replace('"29e6 lb/in^2"', modulus)


def turned(parameters, law, rest=""):
    return disk(parameters, f'[motion]\ntheta = "{law}"\n{rest}')


def pushed(parameters, *forces, rest=""):
    return block(parameters, *forces, mass='mass = "1 kg"', rest=rest)


def value_of(problem, name):
    return mechanism_of(problem).values[symbol(name)]


def refusal(problem):
    outcome = outcome_of(problem)
    assert outcome.status == 2, messages(outcome)
    return messages(outcome)


def page_of(problem):
    outcome = outcome_of(problem)
    assert outcome.status == 0, messages(outcome)
    return outcome.render(1).body


@pytest.mark.parametrize(
    ("parameters", "force", "pound"),
    [
        ("P = 20 lb", "P/2", LBF),
        ("P = 20 lb", "P*sin(3*t)", LBF),
        ("P = 20 lb", "0.5*P*t", LBF),
        ("P = 20 lb; n = 3", "n*P", LBF),
        ("P = 20 lb; Q = 5 lb; R = sqrt(P^2 + Q^2)", "-2*R", LBF),
        ("P = 20 lb; a = 3 ft/s^2", "2*P*a", LBM),
        ("P = 20 lb; e = 1 ft; omega = 2 rad/s", "2*P*e*omega^2", LBM),
        ("P = 20 lb; g = 32.2 ft/s^2", "2*P/g*x_dot^2/(x + 1e-9*x)", LBF),
        ("P = 20 lb*s^2/ft^2; n = 2", "P*x_dot^n", LBF / 0.3048**2),
        ("P = 20 lb/ft", "-2*P*x", LBF / 0.3048),
        ("P = 20 pounds", "2*P", LBF),
        ("P = 20 oz", "2*P", LBF / 16),
        ("P = 20 tons", "2*P", LBF * 2000),
    ],
)
def test_a_pound_is_what_its_expression_needs(parameters, force, pound):
    assert value_of(block(parameters, force), "P") == pytest.approx(20 * pound)


def test_the_order_of_the_uses_does_not_matter():
    for forces in permutations(["F*a/b", "2*A*a", "3*F*B/A"]):
        problem = block("F = 1 lb; A = 1 lb; B = 1 lb; a = 1 ft/s^2; b = 2 ft/s^2", *forces)
        values = mechanism_of(problem).values
        assert [values[symbol(name)] for name in "FAB"] == pytest.approx([LBF, LBM, LBM])


def test_pounds_in_an_input_and_in_a_truss():
    problem = block("P = 20 lb", "F", rest='[inputs]\nF = "2*P*cos(t)"')
    assert results_of(problem)["initial"]["x_ddot"] == pytest.approx(20 * 0.3048)

    assert results_of(truss("P = 5 lb; n = 2", '"-n*P"'))["forces"]["ab"] == pytest.approx(
        -10 * LBF
    )


@pytest.mark.parametrize(
    ("parameters", "law", "rate"),
    [
        ("omega = 5 Hz", "sin(omega*t)", 5 * TAU),
        ("f = 5 Hz", "sin(f*t)", 5 * TAU),
        ("f = 5 Hz", "sin(2*pi*f*t)", 5 * TAU),
        ("f = 5 cps", "sin(6.283*f*t)", 5 * 6.283),
        ("f = 5 Hz", "sin(2*22/7*f*t)", 5 * 44 / 7),
        ("f = 5 Hz; c = 6.2832", "sin(c*f*t)", 5 * 6.2832),
        ("f = 5 cycles/s; omega = 2*pi*f", "omega*t", 5 * TAU),
        ("f = 5 Hz; T = 1/f", "sin(2*pi*t/T)", 5 * TAU),
        ("f = 5 Hz; T = 1/f; A = 1 rad", "A*t/T", 5),
        ("omega = 5 Hz; T = 2*pi/omega", "2*pi*t/T", 5 * TAU),
        ("n = 300 rpm", "2*pi*n*t", 5 * TAU),
        ("n = 5 rev/s", "n*t", 5 * TAU),
        ("omega = 300 rpm", "2*pi*omega*t", 5 * TAU),
        ("omega = 300 rpm", "pi/6*omega*t", 5 * TAU * math.pi / 6),
        ("omega = 300 rpm", "pi/6*sin(omega*t)", 5 * TAU * math.pi / 6),
        ("N = 300 rpm", "N*t*20/60", 5 * TAU / 3),
        ("N = 300; omega = 2*pi*N/60", "omega*t", 5 * TAU),
        ("n = 300 rpm; f = 1 Hz", "2*pi*(n + f)*t", 6 * TAU),
        ("n = 300 rpm; f = 10 Hz", "sin(2*pi*f*t)*n/f", 5 * TAU),
        ("N = 3 rev; T = 2 s", "2*pi*N*t/T", 1.5 * TAU),
        ("a = 5 Hz", "1 - exp(-a*t)", 5),
    ],
)
def test_the_factor_of_two_pi_comes_once(parameters, law, rate):
    mechanism = mechanism_of(turned(parameters, law))

    speed = mechanism.time_functions[symbol("theta_dot")]

    assert evaluate(speed, mechanism.values | {TIME: 0}) == pytest.approx(rate)


@pytest.mark.parametrize(
    ("parameters", "force", "f"),
    [
        ("f = 5 Hz; m = 1 kg; e = 1 m", "m*e*f^2*sin(f*t)", 5 * TAU),
        ("f = 5 Hz; m = 1 kg; e = 1 m", "m*e*(2*pi*f)^2*sin(2*pi*f*t)", 5),
        ("f = 5 Hz; c = 1 N*s/m; lambda = 1 m", "c*f*lambda", 5),
        ("f = 300 rpm; c = 1 N*s/m; d = 1 m", "c*pi*d*f", 5),
        ("f = 300 rpm; c = 1 N*s/m; lead = 5 mm/rev", "c*lead*f", 5 * TAU),
        ("f = 300 rpm; P = 1 kW; R = 1 m", "P/(2*pi*f*R)", 5),
        ("f = 300 rpm; r = 1 m; rho = 1 kg/m^3; m = rho*pi*r^3", "m*r*f^2", 5 * TAU),
        ("f = 300 rpm; P = 1 N; R = 1 m; v = f*R", "P*sin(2*pi*v*t/R)", 5 * TAU),
        ("f = 5 Hz; P = 1 N", "P*step(t - 1/f)", 5),
    ],
)
def test_cycles_in_a_force(parameters, force, f):
    assert value_of(pushed(parameters, force), "f") == pytest.approx(f)


def test_cycles_in_a_state_a_duration_and_an_arm():
    start = disk("n = 120 rpm", '[initial]\ntheta_dot = "2 Hz"\n[simulation]\nduration = "3/n"')
    assert results_of(start)["final"]["theta"] == pytest.approx(3 * TAU)

    spun = arm("n = 2 Hz", '[initial]\ntheta_dot = "n"')
    assert results_of(spun)["initial"]["theta_dot"] == pytest.approx(2 * TAU)


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ('angular_velocity = "disk", unit = "Hz"', r"3.18\ \mathrm{Hz}"),
        ('value = "theta_dot", unit = "cps"', r"3.18\ \mathrm{Hz}"),
        ('value = "theta_dot/(2*pi)"', r"3.18\ \mathrm{Hz}"),
        ('value = "theta_dot/(2*pi)", unit = "Hz"', r"3.18\ \mathrm{Hz}"),
        ('value = "theta_dot/(2*pi)", unit = "rpm"', r"191\ \mathrm{rpm}"),
        ('value = "60*theta_dot/(2*pi)", unit = "rpm"', r"191\ \mathrm{rpm}"),
        ('value = "1/T", unit = "Hz"', r"0.250\ \mathrm{Hz}"),
        ('value = "theta/(2*pi)", unit = "rev"', r"0.159\ \mathrm{rev}"),
        ('value = "theta*180/pi", unit = "deg"', r"57.3^\circ"),
    ],
)
def test_a_result_is_converted_once(question, shown):
    problem = disk("T = 4 s", "[initial]\ntheta = 1\ntheta_dot = 20", f"find = [{{ {question} }}]")

    assert shown in page_of(problem)


def test_an_answer_is_marked_in_the_measure_of_its_value():
    find = 'find = [{ name = "n", value = "60*theta_dot/(2*pi)", unit = "rpm" }]'
    problem = disk("", '[initial]\ntheta_dot = 20\n[answers]\nn = "191 rpm"', find)

    assert results_of(problem)["answers"] == {"n": True}


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (block("W = 5 lb", top='find = [{ value = "W*x_dot" }]'), "lbf for pounds of force"),
        (block("W = 5 lb", mass='mass = "W/32.2"'), "looks like gravity"),
        (block("W = 5 lb; g = 32.2", mass='mass = "W/g"'), "looks like gravity"),
        (block("W = 5 lb", "W", mass='mass = "W"'), "must be a"),
        (turned("f = 5 Hz", "sin(f*t) + sin(2*pi*f*t)"), "counts cycles in"),
        (turned("n = 5 rpm", "n*t", '[simulation]\nduration = "1/n"'), "counts cycles in"),
        (turned("N = 300 rpm", "2*pi*N/60*t"), "converts it twice"),
        (turned("N = 300 rpm", "pi*N*t/30"), "converts it twice"),
        (turned("N = 300 rpm", "0.10472*N*t"), "converts it twice"),
        (turned("N = 300 rpm; f = N/60", "sin(2*pi*f*t)"), "converts it twice"),
        (turned("A = 30 deg", "A*pi/180*sin(t)"), "converts it twice"),
        (turned("f = 5 Hz; omega = 2*pi*f", "sin(2*pi*omega*t)"), "in radians already"),
        (pushed("f = 5 Hz; c = 1 N*s/m; A = 1 m", "c*A*f"), "may count cycles or radians"),
        (disk("", "[initial]\ntheta = 30"), '"30 deg"'),
        (disk("", top='find = [{ value = "t", when = { theta = 90 } }]'), '"90 deg"'),
        (turned("A = 15", "A*sin(t)"), '"15 deg"'),
        (pushed("P = 1 N", "P*cos(30)"), '"30 deg"'),
        (pushed("P = 1 N; beta = 20", "P*cos(beta/2)"), '"20 deg"'),
        (arm("k = 1 N*m; goal = 90", '[efforts]\ntheta = "k*(goal - theta)"'), '"90 deg"'),
        (arm("", "limits = [-170, 170]"), '"170 deg"'),
        (block("P = 20", "P"), '"P" has no unit'),
        (block("", "20*sin(t)"), "feet and pounds"),
        (block("", "-3*x"), "feet and pounds"),
        (block("c = 3; d = 2", "-c*d*x"), "feet and pounds"),
        (block("P = 1 lb", "P", mass="mass = 2"), "2 has no unit"),
        (block("", rest="[initial]\nx_dot = 30"), "such as ft/s"),
        (block("L = 1 ft; d = L + 0.5", rest='[initial]\nx = "d"'), "feet and pounds"),
        (block("", "F", rest='[inputs]\nF = "20*t"'), "feet and pounds"),
        (arm("", "", a='"1 ft"', mass="3"), "3 has no unit"),
        (truss("P = 5 lb", span="4"), "4 has no unit"),
        (pushed("P = 2 ton", "P"), "short ton"),
        (pushed("P = 20 kg", "2*P"), "only as a force"),
        (pushed("P = 20 kg", "F", rest='[inputs]\nF = "P*(1 - exp(-2*t))/2"'), "only as a force"),
        (pushed("k = 5 kg/cm", "-2*k*x"), "only as a force"),
        (pushed("a = 3 g", rest='[motion]\nx = "a*t^2/2"'), '"3*g"'),
        (metric_truss("200", '"200 GPa"'), "such as mm^2"),
        (metric_truss('"A"', '"200 GPa"', "A = 200"), "such as mm^2"),
        (metric_truss('"2 cm^2"', "200"), "such as GPa"),
        (pushed("mu_k = 0.3"), 'add friction = "mu_k"'),
        (pushed("mu_s = 0.3").replace('"x" }', '"x", friction = 0.2 }'), "add static_friction"),
        (pushed("v_0 = 3 m/s", rest="[simulation]\nduration = 1"), 'add x_dot = "v_0"'),
        (disk("theta_0 = 5 deg", "[initial]\ntheta_dot = 1"), 'add theta = "theta_0"'),
        (arm("", "[tool]\nforce = [0, 3, 0]\n[efforts]\ntheta = 3"), "would not act"),
        (pushed("g = 9.81"), 'gravity = "g"'),
        (pushed("g = 9.81 m/s^2; m = 1 kg; W = m*g"), 'gravity = "g"'),
        (arm("g = 9.81 m/s^2", ""), "gravity acts nowhere"),
        (truss("P = 5 lb; g = 32.2 ft/s^2"), "gravity acts nowhere"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_what_is_ambiguous_is_refused_with_the_edit(problem, words):
    assert words in refusal(problem)


@pytest.mark.parametrize(
    "problem",
    [
        block("P = 1 lb; mu = 0.3; z = 0", "mu*P + z", rest="[initial]\nx = 0"),
        block("P = 1 lb; w = 30", "P*(1 - exp(-2*t))*sin(w*t)", rest="[simulation]\nduration = 5"),
        block("W = 5 lb; g = 32.2 ft/s^2", mass='mass = "W/g"'),
        pushed("M = 20 kg", "9.81*M"),
        pushed("u = 20 g; w = 30 rad/s", "0.05*u*w^2*sin(w*t)"),
        disk("mu = 0.3; v_0 = 2 m/s", "[initial]\ntheta = 1"),
        block("A = 5 lb; B = 7 lb; P = 1 lbf", "P*A/B"),
        block("W = 5 lb", top='find = [{ value = "W*x", unit = "ft*lbf" }]'),
        pushed("g = 2 mm"),
        pushed("P = 1 N; beta = 30", "P*cos(beta*pi/180)"),
        pushed("P = 1 N; d = 26 in; Q = 3", "P + Q"),
        block("g = 9.81 m/s^2", top="gravity = 0"),
        disk("", '[initial]\ntheta = "10*pi"\ntheta_dot = 300'),
        disk("", '[initial]\ntheta = "2*15 rad"'),
        disk("", "[initial]\ntheta = 6.2832"),
        turned("a = 30", "a*t^2 + 40*t"),
        turned("w = 20", "sin(5*(t - 10)) + 3*(t - 5)^2 + sin(w*(t - 1))"),
        disk("", '[[forces]]\ntype = "torque"\non = "disk"\nvalue = "20 - 3*theta"'),
    ],
    ids=lambda _: "",
)
def test_what_is_plain_is_read(problem):
    try:
        mechanism_of(problem)
    except BadInput as error:
        pytest.fail(str(error.diagnostics))


def test_names_without_units_get_the_dimensions_of_their_uses():
    problem = block(
        "J = 2; r = 0.5; M = 3; half = M/2",
        "P*sin(w*t) - b*x^3",
        mass='mass = "M + J/r^2"\nwidth = "2*r"',
        top='symbols = ["P", "w", "b"]',
    )

    found = {name.name: p.dimension for name, p in mechanism_of(problem).parameters.items()}

    assert (found["J"], found["r"], found["half"]) == (dim.INERTIA, dim.LENGTH, dim.MASS)
    assert (found["P"], found["w"], found["b"]) == (dim.FORCE, dim.RATE, dim.FORCE / dim.LENGTH**3)


def test_a_name_that_serves_in_unlike_places_has_no_dimension():
    mechanism = mechanism_of(
        block("one = 1", "one", "2*u", mass='mass = "one"', rest='[inputs]\nu = "10*sin(t)"')
    )

    assert mechanism.dimension_of(symbol("one")) is None
    assert mechanism.dimension_of(symbol("u")) == dim.FORCE


def test_the_table_names_each_value_and_shows_its_conversion():
    problem = disk(
        "k = 5; omega = 5 Hz; f = 2; n = 120 rpm; T = 1 N*m; phi = 0.5; f_1 = omega/(2*pi)",
        '[[forces]]\ntype = "torque"\non = "disk"\n'
        'value = "T*(sin(omega*t + phi) + sin(2*pi*f*t) + sin(2*pi*n*t)*f/f_1) - k*theta"',
    )

    page = page_of(problem)

    assert r"$5\ \mathrm{Hz}=31.42$&$\mathrm{rad/s}$" in page
    assert r"$120\ \mathrm{rpm}=2$&$\mathrm{rev/s}$" in page
    assert r"$f$&$2$&$\mathrm{Hz}$" in page
    assert r"\pi)$&$5$&$\mathrm{Hz}$" in page
    assert "Torsional stiffness&$k$" in page
    assert "Constant" not in page


@pytest.mark.parametrize(("area", "modulus"), [("2e-4", "200e9"), ("1", "1")])
def test_a_bare_section_that_may_be_si_is_read(area, modulus):
    assert results_of(metric_truss(area, modulus))["forces"]["ab"] == pytest.approx(-5000)


def test_a_coefficient_is_named_by_its_law():
    laws = (
        '[[forces]]\ntype = "drag"\nat = "car"\nlaw = "c*v^2"\n[[forces]]\ntype = "spring"\n'
        'between = ["ground", "car"]\nalong = "right"\nlaw = "b*s^3"'
    )

    page = page_of(pushed("b = 2 N/m^3; c = 0.1 kg/m", rest=laws))

    assert "Spring coefficient&$b$" in page and "Drag coefficient&$c$" in page


def ranges_of(problem):
    return read_ranges(_through(read_source, problem))


@pytest.mark.parametrize(
    "condition",
    ["f < 10 Hz", "f < 600 rpm", "f < 62.8 rad/s", "2*pi*f < w", "f < w", "f < w/(2*pi)", "f < 10"],
)
def test_a_condition_of_variants_compares_rates_truly(condition):
    variants = f'[variants]\nf = ["9 Hz", "11 Hz"]\nconditions = ["{condition}"]'
    ranges = ranges_of(turned("f = 5 Hz; w = 62.8 rad/s", "sin(2*pi*f*t)", variants))

    assert [ranges.allow({"f": f}) for f in ("9 Hz", "11 Hz")] == [True, False]


@pytest.mark.parametrize("condition", ["N < 3000", "beta < 30", "L > 2"])
def test_a_bare_number_in_a_condition_is_refused_where_si_is_hardly_meant(condition):
    variants = f'[variants]\nL = ["1 ft", "3 ft"]\nconditions = ["{condition}"]'

    assert "has no unit" in refusal(block("N = 9 rpm; beta = 5 deg; L = 1 ft", rest=variants))


def test_variants_in_pounds_and_in_mixed_rates():
    variants = (
        '[variants]\nf = { from = "1 Hz", to = "180 rpm", step = "1 Hz" }\n'
        'A = ["1 lb", "3 lb"]\nconditions = ["A > m*g"]'
    )
    ranges = ranges_of(block("f = 5 Hz; A = 1 lb; m = 2 lb; g = 32.2 ft/s^2", rest=variants))

    assert ranges.choices["f"] == ["1 Hz", "2 Hz", "3 Hz"]
    assert ranges.as_columns({"f": "120 rpm"}) == {"f (Hz)": pytest.approx(2)}
    assert [ranges.allow({"A": value}) for value in ("1 lb", "3 lb")] == [False, True]


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        ("10 m/s", "36 kmph|36 KMPH|36 kph|36 kmh|36 km/hr|36 kmh⁻¹|600 mpm|10 mps"),
        ("2000 kg", "2 mt|2 MT|2 t|2 tonnes|2 metric tons|2 Mg"),
        ("3 N*m", "3000 Nmm|3000 mNm|300 Ncm|0.003 kNm|0.003 KNm|3 NM|3 newton metres"),
        ("250 N*s/m", "0.25 kNs/m|0.25 Ns/mm|0.25 KNs/m"),
        ("12 lbf*in", "1 ftlb|1 lbft|1 ft-lbs|12 inlb|192 ozin|1 foot-pounds|1 lb_f ft"),
        ("2 kg*m^2", "2 kgm^2|20000 kgcm²|2e9 gmm2"),
        ("2 rev/s", "120 r/min|2 rps|120 cpm|2 cycles/s|2 c/s|120 r.p.m."),
        ("144 in^2", "144 sq in|144 sq. in.|1 square foot|1 cu ft/ft"),
        ("2 MPa", "2 Mpa|2 mpa|2000 kpa|2 N/mm2"),
        ("2000 lbm", "1 short ton"),
    ],
)
def test_units_as_engineers_write_them(plain, spellings):
    expected = read_quantity(plain)
    (dimension,) = expected.readings

    for spelling in spellings.split("|"):
        assert read_quantity(spelling).value(dimension) == pytest.approx(expected.value(dimension))


@pytest.mark.parametrize(
    "unit",
    [
        "kft",
        "mmi",
        "Mm",
        "ks",
        "am",
        "Pm",
        "hm",
        "pt",
        "at",
        "mlb",
        "dN",
        "mPa",
        "mil",
        "gr",
        "kmin",
        "cg",
    ],
)
def test_no_freak_prefix_or_symbol_is_a_unit(unit):
    with pytest.raises(Fault):
        read_quantity(f"2 {unit}")
