"""Files as people save and type them, and the limits on what a file may ask."""

import re
from pathlib import Path

import pytest
from courses import BLOCK, BROKEN, read, run, write
from support import messages, outcome_of, results_of

from mechsolve.model.prose import MATH_COMMANDS

CLEAN = BLOCK.replace('"x"', '"xi"').replace("x = ", "xi = ").replace("Sprung", "Résumé: a")
CLEAN = CLEAN.replace('"0.3 m"', '"-0.3 m"\nxi_dot = "1 m/s"')
FORMS = {
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.replace('"-0', '"–0').encode("cp1252"),
    "a byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "spaces from a web page": CLEAN.replace(" ", "\xa0").replace("mass", "ma\u200bss"),
    "tabs and indentation": CLEAN.replace("\n", " \n\t").replace(" = ", "\t="),
    "a typographic minus": CLEAN.replace('"-0', '"−0'),
    "bare Greek keys": CLEAN.replace("xi = ", "ξ = ").replace("xi_dot", "ξ'"),
    "Greek in one place only": CLEAN.replace('"xi"', '"ξ"'),
    "capitals": re.sub(
        r'^\[[a-z]+\]|^title|"(block|right)"$', lambda m: m[0].upper(), CLEAN, flags=re.M
    ),
    "full-width digits": CLEAN.replace("50 N", "５０ N"),
    "a table over several lines": CLEAN.replace(", ", ",\n  "),
}


def with_stiffness(expression):
    return BLOCK.replace('stiffness = "k"', f'stiffness = "{expression}"')


@pytest.mark.parametrize("form", FORMS)
def test_an_everyday_form_reads_as_the_clean_file_does(empty, form):
    assert FORMS[form] != CLEAN
    assert results_of(write("typed.toml", FORMS[form])) == results_of(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "line", "hint"),
    [
        ('m = "2 kg"', "m = 2 kg", 5, 'in quotes: m = "2 kg"'),
        ('m = "2 kg"', "m = “2 kg”", 5, "straight quotes"),
        ('m = "2 kg"', 'm: "2 kg"', 5, "write m = "),
        ('m = "2 kg"', 'm = "2 kg";', 5, "remove the last sign"),
        ('k = "50', 'm = "3 kg"\nk = "50', 6, "may appear once"),
        ("$m$", r"$\mu$", 2, "single quotes"),
        ("[initial]", "[inital]", 19, 'did you mean "initial"'),
        ("A block", "Блок", 2, "transliterate"),
    ],
)
def test_a_slip_is_named_on_its_line_with_the_way_out(old, new, line, hint):
    (found,) = outcome_of(BLOCK.replace(old, new)).diagnostics

    assert found.line == line and hint in found.hint


def test_all_of_a_files_errors_come_at_once():
    text = BROKEN.replace("50 N/m", "50 N").replace('x = "0', 'y = "0').replace("$m$", "$m")

    found = outcome_of(text + '[notes]\nafter = 1\n[variants]\nn = ["1 kg"]').diagnostics

    assert [error.line for error in found] == [2, 10, 17, 20, 25, 27]


def test_an_unused_g_is_refused_with_its_remedy():
    outcome = outcome_of(BLOCK.replace("[parameters]", '[parameters]\ng = "9.81 m/s^2"'))

    assert outcome.status == 2
    assert ':5: error: "g" is given, but gravity acts nowhere' in messages(outcome)
    assert 'gravity = "g"' in messages(outcome)


def _chain(count):
    return "\n".join(
        [f'p{n} = "p{n + 1}*p{n + 1}/p{n + 1}"' for n in range(count)] + [f"p{count}=1"]
    )


BEYOND = {
    "larger than 1 MiB": BLOCK + "#" * 2**20,
    "brackets are nested": BLOCK + "x = " + "[" * 5000 + "]" * 5000,
    "expression is nested": with_stiffness("(" * 50 + "k" + ")" * 50),
    "longer than 4000": with_stiffness("k+" * 2000 + "k"),
    "exponent is larger": with_stiffness("k*(9^9)^(9^9)"),
    "out of range": with_stiffness("k*1e999999999"),
    "more than 20000 terms": with_stiffness("(k+a+b+c+d+e+f)^20")
    .replace("[par", 'symbols = ["a", "b", "c", "d", "e", "f"]\n[par')
    .replace('"50 N/m"', "50"),
    "definitions are nested": BLOCK.replace("[parameters]", f"[parameters]\n{_chain(60)}"),
    "more than 2000 names": BLOCK.replace("[parameters]", f"[parameters]\n{_chain(2001)}"),
    "1 to 200 bodies": BLOCK + "".join(f"[bodies.b{n}]\n" for n in range(200)),
    "keep it between": BLOCK + '[simulation]\nduration = "1 year"',
    "longer than 20000": BLOCK.replace("A block", "word " * 4001),
}


@pytest.mark.parametrize("limit", BEYOND)
def test_a_file_beyond_a_limit_is_refused(limit):
    outcome = outcome_of(BEYOND[limit])

    assert outcome.status == 2 and limit in messages(outcome)


def test_python_in_an_expression_is_never_run(empty):
    outcome = outcome_of(with_stiffness("__import__('pathlib').Path('ran').touch()"))

    assert outcome.status == 2 and not Path("ran").exists()


def test_every_character_and_command_that_passes_is_typeset(course):
    Path("problems/block.toml").unlink()
    paired = {"left", "right", "middle", "limits", "nolimits"}
    formulae = [
        f"\\{name}(" if "big" in name.lower() else f"{{x\\{name}" + "{a}" * arguments + "}"
        for name, arguments in MATH_COMMANDS.items()
        if name not in paired and name != "$"
    ]
    formulae += [r"\left(\sum\limits_i \middle| \right) 5% θ₁² ẋ"]
    formulae += [
        r"\begin{bmatrix} a & b \\ c & d \end{bmatrix} & \begin{cases} 1 & t<0 \end{cases}"
    ]
    words = r"& % # _ \input{x} { ~ ^ < | \$5 Ångström Łódź Nguyễn Ελληνικά ≤ ½ ° [1]"
    statement = " ".join([words, *(f"${formula}$" for formula in formulae)])
    text = f"title = '{words} $θ$'\nstatement = '{statement}'\n" + BLOCK.split("\n", 2)[2]
    write("problems/50% & $more_{x} #1.toml", text)

    run("build --edition handout")

    assert not re.search("Missing character|Undefined|invalid in math", read("build/handout.log"))
    assert r"\textbackslash{}input\{x\}" in read("build/handout.tex")


def test_under_github_actions_an_error_annotates_its_line(course, monkeypatch):
    write("problems/a,b.toml", BROKEN)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    said = run("check", status=2)

    assert re.search(r"^::error file=problems/a%2Cb.toml,line=10::mass: .*%0Ahint: ", said, re.M)


def test_a_file_that_is_not_text_is_refused(course):
    write("problems/block.toml", b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256)))

    assert "this is not a text file" in run("check", status=2)
