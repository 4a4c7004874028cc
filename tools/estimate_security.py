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


def gaussian_deviation(problem: Problem) -> float:
    """A Gaussian secret's name ends in its deviation, as in "gaussian-3.2"."""
    return float(problem["secret"].rpartition("-")[2])


def lwe_parameters(estimator: Any, problem: Problem) -> Any:
    dimension, weight = problem["dimension"], problem["weight"]
    secrets = {
        "binary": lambda: estimator.ND.Binary,
        "ternary": lambda: estimator.ND.Ternary,
        "gaussian": lambda: estimator.ND.DiscreteGaussian(gaussian_deviation(problem)),
        "sparse-binary": lambda: estimator.ND.SparseTernary(weight, 0, dimension),
        "sparse-ternary": lambda: estimator.ND.SparseTernary(
            weight // 2, weight - weight // 2, dimension
        ),
    }
    return estimator.LWE.Parameters(
        n=dimension,
        q=round(NOISE_DEVIATION * 2 ** problem["noise_bits"]),
        Xs=secrets[problem["secret"].rstrip("-.0123456789")](),
        Xe=estimator.ND.DiscreteGaussian(NOISE_DEVIATION),
    )


def ntru_parameters(estimator: Any, degree: int, modulus: int, deviation: float) -> Any:
    gaussian = estimator.ND.DiscreteGaussian(deviation)
    return estimator.NTRU.Parameters(
        n=degree, q=modulus, Xs=gaussian, Xe=gaussian, ntru_type="circulant"
    )


def dense_sublattice(estimator: Any, degree: int, modulus: int, deviation: float) -> Any:
    # The estimator ignores vectors above a fixed length, which at a large modulus hides the first
    # ones that the attack finds. Shrinking the lattice to volume one changes nothing else.
    def shrunk_profile(*arguments: Any, **options: Any) -> list[Any]:
        return [square / modulus for square in estimator.Simulator.ZGSA(*arguments, **options)]

    return estimator.NTRU.primal_dsd(
        ntru_parameters(estimator, degree, modulus, deviation / math.sqrt(modulus)),
        red_shape_model=shrunk_profile,
    )


def real_subfield(estimator: Any, degree: int, modulus: int, deviation: float) -> Any:
    """Each g/f times its conjugate is an LWE sample of half the dimension; a key has thousands."""
    gaussian = estimator.ND.DiscreteGaussian(deviation**2 * math.sqrt(degree))
    return estimator.LWE.primal_usvp(
        estimator.LWE.Parameters(n=degree // 2, q=modulus, Xs=gaussian, Xe=gaussian)
    )


def ntru_attacks(problem: Problem) -> dict[str, Any]:
    """Both f and g have the stated deviation. Unlike in LWE, it cannot be scaled away."""
    estimator = importlib.import_module("estimator")
    deviation = gaussian_deviation(problem)
    instance = problem["dimension"], round(deviation * 2 ** problem["noise_bits"]), deviation
    costs = estimator.NTRU.estimate(
        ntru_parameters(estimator, *instance), deny_list=("dsd",), catch_exceptions=False
    )
    return {
        **costs,
        "dense_sublattice": dense_sublattice(estimator, *instance),
        "real_subfield": real_subfield(estimator, *instance),
    }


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
    is_ntru = problem["secret"].startswith("ntru-gaussian-")
    costs = ntru_attacks(problem) if is_ntru else standard_attacks(problem)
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
