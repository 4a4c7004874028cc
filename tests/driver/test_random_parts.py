"""Seeded programs that mix every kind of argument and result agree with their clear runs.

LUTHIER_RANDOM_PROGRAMS sets how many there are.
"""

import os
import random

from support import DriverTest, csv_of, luthier, write

# The attributes of each argument, and the option that gives it.
ARGUMENTS = {
    "a": ("", None),
    "s": (", enc.shared", "--shared"),
    "t": (", enc.shared", "--shared"),
    "p": (", enc.plain", "--plain"),
    "q": (", enc.shared, enc.plain", "--plain"),
}


def random_program(generator, width):
    narrow, wide = f"!enc.int<{width}>", f"!enc.int<{width + 3}>"
    values = [*ARGUMENTS, "row", "constant"]
    body = [
        f"%row = enc.row_index : {narrow}",
        f"%constant = enc.constant {generator.getrandbits(width)} : {narrow}",
    ]
    for step in range(6):
        operation = generator.choice(["add", "sub", "mul", "xor", "and", "maxs", "minu"])
        lhs, rhs = generator.choices(values, k=2)
        body.append(f"%v{step} = enc.{operation} %{lhs}, %{rhs} : {narrow}")
        values.append(f"v{step}")

    extension = generator.choice(["extu", "exts"])
    body.append(f"%wide = enc.{extension} %{values[-1]} : {narrow} to {wide}")
    body.append("return %{}, %{}, %wide".format(*generator.choices(values, k=2)))
    body[-1] += f" : {narrow}, {narrow}, {wide}"
    totals = [
        f'{{enc.reduce = "{generator.choice(kinds)}"{generator.choice(["", ", enc.signed"])}}}'
        for kinds in (["min", "max", "sum"], ["sum"])
    ]
    arguments = ", ".join(
        f'%{name}: {narrow} {{enc.name = "{name}"{attributes}}}'
        for name, (attributes, _) in ARGUMENTS.items()
    )
    results = f"{narrow}, {narrow} {totals[0]}, {wide} {totals[1]}"
    return "\n".join([f"func.func @main({arguments}) -> ({results}) {{", *body, "}"])


class RandomParts(DriverTest):
    def test_encrypted_runs_agree_with_clear_ones(self):
        for seed in range(int(os.environ.get("LUTHIER_RANDOM_PROGRAMS", "6"))):
            generator = random.Random(seed)
            width, rows = generator.choice([1, 2, 3, 5]), generator.choice([1, 2, 8, 9])
            source = random_program(generator, width)
            command = ["exec", write("random.mlir", source), "--totals", "-"]
            for name, (attributes, option) in ARGUMENTS.items():
                records = 1 if "shared" in attributes else rows
                table = csv_of([generator.getrandbits(width)] for _ in range(records))
                path = write(f"{name}.csv", table)
                command += [option, f"{name}={path}"] if option else ["--input", path]
            with self.subTest(seed):
                self.assertEqual(luthier(*command), luthier(*command, "--clear"), source)
