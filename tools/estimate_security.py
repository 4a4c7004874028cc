"""Fills in the attack costs of runtime/scheme/estimates.json. docs/security.md gives the method.

Run it with a Python that has SageMath. Problems that already have costs are left alone.
"""

import argparse
import fcntl
import importlib
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

ESTIMATES = Path(__file__).resolve().parents[1] / "runtime" / "scheme" / "estimates.json"
# Only the ratio of noise to modulus matters, so the noise is fixed and the modulus scaled.
NOISE_DEVIATION = 4
# Far out of reach at these sizes, and very slow to estimate.
SKIPPED_ATTACKS = ("arora-gb", "bkw")

Problem = dict[str, Any]


def lwe_parameters(estimator: Any, problem: Problem) -> Any:
    dimension, weight = problem["dimension"], problem["weight"]
    secrets = {
        "sparse-binary": lambda: estimator.ND.SparseTernary(weight, 0, dimension),
        "sparse-ternary": lambda: estimator.ND.SparseTernary(
            weight // 2, weight - weight // 2, dimension
        ),
    }
    return estimator.LWE.Parameters(
        n=dimension,
        q=round(NOISE_DEVIATION * 2 ** problem["noise_bits"]),
        Xs=secrets[problem["secret"]](),
        Xe=estimator.ND.DiscreteGaussian(NOISE_DEVIATION),
    )


def standard_attacks(problem: Problem) -> dict[str, Any]:
    estimator = importlib.import_module("estimator")
    return dict(
        estimator.LWE.estimate(
            lwe_parameters(estimator, problem), deny_list=SKIPPED_ATTACKS, catch_exceptions=False
        )
    )


def rotated_hybrid(problem: Problem) -> Any:
    estimator = importlib.import_module("lattice_estimator.estimator")
    return importlib.import_module("lwe_rot_primal").rot_primal_hybrid(
        lwe_parameters(estimator, problem),
        babai=True,
        mitm=True,
        mitm_heuristic="square root",
        poly_degree=problem["dimension"],
        red_cost_model=estimator.RC.MATZOV,
    )


def attack_bits(problem: Problem) -> dict[str, float]:
    costs = standard_attacks(problem)
    if problem["weight"]:
        costs["rotated_hybrid"] = rotated_hybrid(problem)
    return {
        attack: math.floor(10 * float(cost["rop"].log(2))) / 10
        for attack, cost in costs.items()
        if cost["rop"] < math.inf
    }


def revision(checkout: Path) -> str:
    return subprocess.check_output(["git", "-C", checkout, "rev-parse", "HEAD"], text=True).strip()


def record(problem: Problem, attacks: dict[str, float], revisions: dict[str, str]) -> None:
    # An estimate takes minutes, so the file is read again in case it has grown meanwhile.
    with ESTIMATES.open("r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        estimates = json.load(file)
        estimates["revisions"].update(revisions)
        for entry in estimates["problems"]:
            if entry == problem:
                entry["attacks"] = attacks
        file.seek(0)
        file.write(json.dumps(estimates, indent=2) + "\n")
        file.truncate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lattice_estimator", type=Path, help="checkout of malb/lattice-estimator")
    parser.add_argument("sparse_key", type=Path, help="checkout of jdumezy/sparse-key-estimate")
    arguments = parser.parse_args()
    sys.path += [str(arguments.lattice_estimator), str(arguments.sparse_key / "PrimalHybrid")]
    revisions = {
        "malb/lattice-estimator": revision(arguments.lattice_estimator),
        "jdumezy/sparse-key-estimate": revision(arguments.sparse_key),
    }
    for problem in json.loads(ESTIMATES.read_text())["problems"]:
        if "attacks" not in problem:
            attacks = attack_bits(problem)
            print(problem, attacks, flush=True)
            record(problem, attacks, revisions)


if __name__ == "__main__":
    main()
