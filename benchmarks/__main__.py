"""`python -m benchmarks [NAME...]` runs the modules, each in a process of its own."""

import compileall
import json
import os
import pkgutil
import resource
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.table import Row

HEADS = ("work", "beside", "ours (s)", "theirs (s)", "ours / theirs", "aim", "peak MB", "note")


def measure(name: str) -> None:
    rows = import_module(f"benchmarks.{name}").rows()
    usage = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peak = max(own.ru_maxrss for own in usage) / unit
    print(json.dumps([row._replace(megabytes=row.megabytes or peak) for row in rows]))


def cells(row: Row) -> list[str]:
    ratio = row.ours / row.theirs
    text = f"{ratio:.3g}" if ratio > 0.5 else f"1/{1 / ratio:.3g}"
    times = f"{row.ours:.3g}", f"{row.theirs:.3g}"
    return [row.work, row.beside, *times, text, row.target, f"{row.megabytes:.0f}", row.note]


def main(names: list[str]) -> int:
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    measured = [m for m in modules if "\ndef rows(" in Path(__file__).with_stem(m).read_text()]
    # pip compiles what it installs, and so it has the peers.
    compileall.compile_dir(Path(__file__).parents[1] / "mechsolve", quiet=1)
    print(f"| {' | '.join(HEADS)} |\n|{' --- |' * len(HEADS)}", flush=True)
    failed = 0
    for name in names or measured:
        done = subprocess.run(
            [sys.executable, "-m", "benchmarks", "--measure", name],
            stdout=subprocess.PIPE,
            text=True,
            # The matrices are small, and threads would only add noise.
            env={"OPENBLAS_NUM_THREADS": "1"} | dict(os.environ),
        )
        failed += bool(done.returncode)
        for row in [] if done.returncode else json.loads(done.stdout.splitlines()[-1]):
            print(f"| {' | '.join(cells(Row(*row)))} |", flush=True)
    return failed


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2])
    else:
        sys.exit(main(sys.argv[1:]))
