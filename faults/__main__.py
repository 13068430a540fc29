"""Usage: python -m faults [--count N] [--seed S] [--only PATH...] [--problems NAME...]"""

import argparse
import multiprocessing
import os
import random
import resource
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from pebble import ProcessExpired, ProcessPool

from faults import planting
from faults.changes import changes, formulae_of
from faults.omissions import Omitted
from faults.planting import ROOT, Fault
from faults.proofs import Press, Proof, Verdict, verdict, warm_up

# All that stands between the file's model and the TeX of a formula, but for the gate itself.
CODE = ["derive", "simulate", "analyses", "document", "render/latex/mathematics.py"]
SLOW = ("tracked", "squeezer")  # library problems whose simulations take many seconds
TRIED = 2  # problems for each fault: the smallest that reach it
AIM = 0.99
MEMORY = 3 << 30  # bytes; a fault may make a loop that never ends


class Outcome(NamedTuple):
    verdict: Verdict
    example: str = ""
    shortened: tuple[Path, Proof] | None = None  # if it was published with other omissions


def sound(problem: Path, without: Omitted = frozenset()) -> Proof:
    return Press(without).proof(problem)


def tried(fault: Fault, clean: dict[Path, Proof]) -> Outcome:
    """What comes of it in the first problem whose print it changes."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    press, found = Press(), []
    with planting.installed({fault.file}, planting.with_fault(fault)):
        for problem, own in clean.items():
            faulty = press.proof(problem)
            result, formula = verdict(own, faulty, press, problem)
            found.append(Outcome(result, f"{problem.stem}: {formula[:160]}"))
            if result == Verdict.PUBLISHED and faulty.omitted != own.omitted:
                return found[-1]._replace(shortened=(problem, faulty))
            if result not in (Verdict.UNCHANGED, Verdict.REARRANGED):
                return found[-1]
    return next((own for own in found if own.verdict == Verdict.REARRANGED), found[0])


def settled(outcome: Outcome) -> Outcome:
    """Against the sound code with the same omissions, in a process that has never had the fault."""
    if not outcome.shortened:
        return outcome
    problem, faulty = outcome.shortened
    with processes(1) as pool:
        right = pool.schedule(sound, [problem, faulty.omitted]).result()
    if right.written and not changes(right.claims, faulty.claims):
        return Outcome(Verdict.LEFT_OUT, outcome.example)
    return outcome


def processes(workers: int) -> ProcessPool:
    """Each problem and each fault gets a process of its own, forked from this one."""
    return ProcessPool(workers, max_tasks=1, context=multiprocessing.get_context("fork"))


def outcomes(
    pool: ProcessPool, proofs: dict[Path, Proof], possible: list[Fault], count: int, seed: int
) -> Iterator[tuple[Fault, Outcome]]:
    # The number of its formulae stands for a problem's cost, since times differ between runs.
    reaching = defaultdict(list)
    for problem in sorted(proofs, key=lambda own: len(formulae_of(proofs[own].claims))):
        for place in proofs[problem].reached:
            reaching[place].append(problem)
    reached = [fault for fault in possible if (fault.file, fault.place) in reaching]
    print(f"{len(proofs)} problems reach {len(reached)} of {len(possible)} possible faults.")

    def started(fault: Fault) -> Future[Outcome]:
        clean = {own: proofs[own] for own in reaching[fault.file, fault.place][:TRIED]}
        seconds = 30 + 40 * sum(own.seconds for own in clean.values())
        return pool.schedule(tried, [fault, clean], timeout=seconds)

    chosen = random.Random(seed).sample(reached, min(count, len(reached)))
    for fault, future in zip(chosen, list(map(started, chosen)), strict=True):
        try:
            yield fault, settled(future.result())
        except (TimeoutError, ProcessExpired):
            yield fault, Outcome(Verdict.NO_PAGES)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=import_module("faults").__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=CODE, help="files or folders in mechsolve/")
    parser.add_argument("--problems", nargs="+", help="names of library problems")
    parser.add_argument("--list", action="store_true", help="list every fault with its outcome")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    options = arguments()
    paths = [ROOT / "mechsolve" / own.removeprefix("mechsolve/") for own in options.only]
    found = (file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path]))
    files = {file.relative_to(ROOT).as_posix() for file in found}
    problems = sorted(ROOT.glob("problems/*/*.toml"))
    if options.problems:
        problems = [file for file in problems if file.stem in options.problems]
    else:
        problems = [file for file in problems if not any(word in file.stem for word in SLOW)]

    warm_up()
    counts: Counter[Verdict] = Counter()
    with planting.installed(files, planting.with_markers), processes(options.workers) as pool:
        proofs = dict(zip(problems, pool.map(sound, problems).result(), strict=True))
    if failing := [p.stem for p, own in proofs.items() if not own.written]:
        sys.exit(f"These fail with no fault planted: {', '.join(failing)}")
    possible = [fault for file in sorted(files) for fault in planting.faults_in(file)]
    with processes(options.workers) as pool:
        for fault, (result, example, _) in outcomes(
            pool, proofs, possible, options.count, options.seed
        ):
            counts[result] += 1
            if options.list or result == Verdict.PUBLISHED:
                print(f"{result.name} {fault}\n    {example}", flush=True)

    for result in Verdict:
        print(f"{counts[result]:5}  {result}")
    changed = counts[Verdict.STOPPED] + counts[Verdict.PUBLISHED]
    print(f"The gate stopped {counts[Verdict.STOPPED]} of the {changed} that changed the print.")
    return 0 if changed and counts[Verdict.STOPPED] >= AIM * changed else 1


if __name__ == "__main__":
    sys.exit(main())
