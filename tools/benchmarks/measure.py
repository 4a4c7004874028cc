"""Times one workload through the driver's separate commands, between two runs of the peer."""

import json
import os
import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workloads import Workload

PEER = Path(__file__).resolve().parent / "peer" / "run"


@dataclass(frozen=True)
class Measurement:
    # As `explain --json` gives it.
    plan: dict[str, Any]
    # Of the whole `run` process.
    seconds: float
    peak_bytes: int
    # For the same rows: the faster of the peer's two runs.
    peer_seconds: float


def peer_seconds(steps: list[str]) -> float:
    lines = subprocess.check_output([PEER, *sorted(set(steps))], text=True).splitlines()
    milliseconds = {name: float(value) for name, value in map(str.split, lines)}
    return sum(milliseconds[step] for step in steps) / 1e3


def timed(command: list[str], folder: Path) -> tuple[float, int]:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, usage.ru_maxrss * 1024


def measure(workload: Workload, rows: int, options: str = "", threads: int = 1) -> Measurement:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def luthier(arguments: str) -> str:
            return subprocess.check_output(["luthier", *arguments.split()], cwd=folder, text=True)

        (folder / "program.mlir").write_text(workload.source)
        records = ([random.getrandbits(width) for width in workload.widths] for _ in range(rows))
        (folder / "in.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in records))
        plan = json.loads(luthier(f"explain program.mlir --rows {rows} --json {options}"))
        luthier(f"compile program.mlir --rows {rows} -o compiled {options}")
        luthier("keygen compiled --secret-key secret.key --eval-key eval.key")
        luthier("encrypt compiled --secret-key secret.key --input in.csv -o in.ct")

        before = peer_seconds(workload.peer_steps)
        run = (
            f"luthier run compiled --eval-key eval.key --input in.ct -o out.ct --threads {threads}"
        )
        seconds, peak_bytes = timed(run.split(), folder)
        after = peer_seconds(workload.peer_steps)

        decrypted = luthier("decrypt compiled --secret-key secret.key --input out.ct")
        if decrypted != luthier("exec program.mlir --clear --input in.csv"):
            raise RuntimeError(f"{plan['scheme']} gave a wrong result on {rows} rows")
        return Measurement(plan, seconds, peak_bytes, rows * min(before, after))
