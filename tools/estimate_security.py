"""Fills in the attack costs of every estimates.json in the runtime; see docs/security.md.

Run it with a Python that has SageMath. Problems that already have costs are left alone.
"""

import argparse
import importlib
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

RUNTIME = Path(__file__).resolve().parents[1] / "runtime"
# Only the ratio of noise to modulus matters, so the noise is fixed and the modulus scaled.
NOISE_DEVIATION = 4
# Far out of reach at these sizes, and very slow to estimate.
SKIPPED_ATTACKS = ("arora-gb", "bkw")

Problem = dict[str, Any]


def lwe_parameters(estimator: Any, problem: Problem) -> Any:
    dimension, weight = problem["dimension"], problem["weight"]
    secrets = {
        "binary": lambda: estimator.ND.Binary,
        "ternary": lambda: estimator.ND.Ternary,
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
    for path in sorted(RUNTIME.rglob("estimates.json")):
        estimates = json.loads(path.read_text())
        for problem in estimates["problems"]:
            if "attacks" not in problem:
                problem["attacks"] = attack_bits(problem)
                estimates["revisions"] = revisions
                path.write_text(json.dumps(estimates, indent=2) + "\n")
                print(problem, flush=True)


if __name__ == "__main__":
    main()
