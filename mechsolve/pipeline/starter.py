"""Starts a course, a problem or a template from a copy. Nothing is ever overwritten."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

import tomlkit

from mechsolve import __version__
from mechsolve.model.faults import suggestion
from mechsolve.pipeline.course import find_manual, manual_in, problem_files, read_course
from mechsolve.render.programs import command_line
from mechsolve.shipped import shipped
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.manual import FILE_NAME
from mechsolve.spec.source import read_source

_STARTER = Path(__file__).resolve().parent.parent / "starter"
_COURSE = {
    FILE_NAME: "manual.toml",
    "problems/pendulum.toml": "pendulum.toml",
    ".github/workflows/manual.yml": "workflow.yml",
    ".gitignore": "gitignore",
}
WHEEL = f"mechsolve-{__version__}-py3-none-any.whl"
Written = dict[Path, bool]  # whether each file is new


def start_course(folder: Path) -> Written:
    """A folder that has problems already gets no sample."""
    files = {folder / name: (_STARTER / own).read_bytes() for name, own in _COURSE.items()}
    if manual := manual_in(folder):
        files = {manual: files.pop(folder / FILE_NAME)} | files
    workflow = folder / ".github/workflows/manual.yml"
    files[workflow] = files[workflow].replace(
        b"REQUIREMENT", json.dumps(own_requirement()).encode()
    )
    try:
        if problem_files([folder]) and folder.is_dir():
            del files[folder / "problems/pendulum.toml"]
    except BadInput:
        pass
    return _create(files)


def own_requirement() -> str:
    """What pip must be given on GitHub, to install the mechsolve that is running."""
    source = _own_source()
    # GitHub has neither this machine's files nor its SSH keys.
    return source if re.match(r"(\w+\+)?https://", source) else f"./{WHEEL}"


def wheel_step(folder: Path) -> str | None:
    """The command that puts a wheel in the course, if its workflow needs one."""
    if own_requirement() != f"./{WHEEL}" or (folder / WHEEL).exists():
        return None
    return command_line(["pip", "wheel", "--no-deps", "--wheel-dir", str(folder), _own_source()])


def _own_source() -> str:
    """Where pip found this mechsolve. Its name alone would not do: it is in no package index."""
    origins = (own.read_text("direct_url.json") for own in metadata.distributions(name="mechsolve"))
    origin = json.loads(next(filter(None, origins), "{}"))
    if control := origin.get("vcs_info"):
        return f"{control['vcs']}+{origin['url']}@{control['commit_id']}"
    return origin.get("url", "PATH-OF-YOUR-CLONE-OR-WHEEL")


def library() -> dict[str, dict[str, str]]:
    """By chapter, each problem's name and title."""
    return {
        chapter.title: {f.stem: str(read_source(f).data.get("title", "")) for f in chapter.files}
        for chapter in read_course([shipped("problems")]).chapters
    }


def copy_problem(problem: str, name: Path | None) -> Written:
    """Without its [answers], which hold only for its own numbers; with the files that it names."""
    files = {file.stem: file for file in problem_files([shipped("problems")])}
    original = files.get(Path(problem).name.removesuffix(".toml"))
    if original is None:
        hint = suggestion(problem, files, "`mechsolve new` lists them")
        raise BadInput(Diagnostic(Path(problem), 1, "the library has no such problem", hint))
    target = _place_for(name or Path(original.name), original.name)
    if os.path.lexists(target):
        hint = f"give the copy another name: mechsolve new {original.stem} NAME"
        raise BadInput(Diagnostic(target, 1, "the file exists already", hint))
    content = tomlkit.parse(original.read_text("utf-8"))
    content.pop("answers", None)
    named = [
        v for v in content.values() if isinstance(v, str) and os.path.isfile(original.parent / v)
    ]
    others = {target.parent / v: (original.parent / v).read_bytes() for v in named}
    return _create({target: (content.as_string().rstrip() + "\n").encode()} | others)


def _place_for(name: Path, otherwise: str) -> Path:
    if name.is_dir():
        return name / otherwise
    file = name if name.suffix == ".toml" else name.with_name(f"{name.name}.toml")
    return "problems" / file if file.parent == Path() and Path("problems").is_dir() else file


def copy_templates(names: Sequence[str]) -> Written:
    """Into `templates` beside manual.toml, which is started if there is none."""
    defaults = shipped("templates")
    known = {
        file.relative_to(defaults).as_posix().partition(".")[0]: file
        for file in sorted(defaults.rglob("*.j2"))
    }
    wanted = [name.removeprefix("templates/").partition(".")[0] for name in names] or list(known)
    for name in (name for name in wanted if name not in known):
        raise BadInput(
            Diagnostic(Path(name), 1, "there is no such template", suggestion(name, known))
        )
    manual = find_manual([Path("problems") if Path("problems").is_dir() else Path()])
    files = (
        {} if manual else {Path(FILE_NAME): b"# The folder `templates` beside this file is used.\n"}
    )
    folder = (manual.parent if manual else Path()) / "templates"
    return _create(
        files | {folder / known[n].relative_to(defaults): known[n].read_bytes() for n in wanted}
    )


def _create(files: Mapping[Path, bytes]) -> Written:
    written = {}
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        written[file] = not os.path.lexists(file)
        if written[file]:
            with file.open("xb") as stream:
                stream.write(content)
    return written
