"""Greek letters and their spelt-out names."""

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
_SMALL = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _NAMES.split(), strict=True))

GREEK = (
    _SMALL
    | {letter: _SMALL[letter.lower()].capitalize() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
    | {"ϑ": "theta", "ϕ": "phi", "ϵ": "epsilon", "µ": "mu", "ϱ": "rho"}
)
