"""Every instruction, encrypted at real size, against the clear interpreter."""

import random
from typing import NamedTuple

from support import DriverTest, compile_program, csv_of

BINARY = ["and", "or", "xor", "add", "sub", "mul", "minu", "maxu"]
PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
WIDTHS = range(1, 9)


class Value(NamedTuple):
    name: str
    width: int

    def __str__(self):
        return f"%{self.name}"

    @property
    def type(self):
        return f"!enc.int<{self.width}>"


class Program:
    """Names each result after its instruction, so that a mismatch points at one."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.arguments, self.lines, self.results = [], [], []

    def argument(self, width):
        self.arguments.append(Value(f"x{len(self.arguments)}", width))
        return self.arguments[-1]

    def add(self, label, width, instruction):
        value = Value(f"{label}_i{width}_{len(self.lines)}", width)
        self.lines.append(f"  {value} = enc.{instruction}")
        self.results.append(value)
        return value

    def constant(self, width):
        number = self.random.getrandbits(width)
        return self.add("constant", width, f"constant {number} : !enc.int<{width}>")

    def unary(self, name, a):
        return self.add(name, a.width, f"{name} {a} : {a.type}")

    def binary(self, name, a, b):
        return self.add(name, a.width, f"{name} {a}, {b} : {a.type}")

    def compare(self, predicate, a, b):
        return self.add(predicate, 1, f"cmp {predicate}, {a}, {b} : {a.type}")

    def select(self, condition, a, b):
        return self.add("select", a.width, f"select {condition}, {a}, {b} : {a.type}")

    def cast(self, name, a, width):
        return self.add(name, width, f"{name} {a} : {a.type} to !enc.int<{width}>")

    def lookup(self, a, width):
        table = [self.random.getrandbits(width) for _ in range(2**a.width)]
        return self.add("lut", width, f"lut {a} {table} : {a.type} -> !enc.int<{width}>")

    def source(self):
        arguments = ", ".join(f"{value}: {value.type}" for value in self.arguments)
        results = ", ".join(f'{value.type} {{enc.name = "{value.name}"}}' for value in self.results)
        values = ", ".join(map(str, self.results))
        types = ", ".join(value.type for value in self.results)
        body = "\n".join([*self.lines, f"  return {values} : {types}"])
        return f"func.func @main({arguments}) -> ({results}) {{\n{body}\n}}\n"

    def table(self, random_rows):
        """Neighbouring arguments meet in every pair of edge values, and then at random."""

        def edge(width, index):
            return [0, 2 ** (width - 1) - 1, 2 ** (width - 1), 2**width - 1][index]

        widths = [argument.width for argument in self.arguments]
        rows = [
            [edge(width, (first, second)[index % 2]) for index, width in enumerate(widths)]
            for first in range(4)
            for second in range(4)
        ]
        rows += [[self.random.getrandbits(width) for width in widths] for _ in range(random_rows)]
        return csv_of(rows)


class Instructions(DriverTest):
    def check(self, program, random_rows):
        table = program.table(random_rows)
        compiled = compile_program(program.source(), rows=table.count("\n"))
        self.assert_matches_clear_run(compiled, table)

    def test_each_alone_at_every_width(self):
        program = Program(seed=1)
        condition = program.argument(1)
        for width in WIDTHS:
            a, b = program.argument(width), program.argument(width)
            for name in BINARY:
                program.binary(name, a, b)
            for predicate in PREDICATES:
                program.compare(predicate, a, b)
            program.binary(program.random.choice(BINARY), a, program.constant(width))
            program.unary("not", a)
            program.select(condition, a, b)
            program.lookup(a, program.random.choice(WIDTHS))
            if width > 1:
                program.cast("trunc", a, program.random.randrange(1, width))
            if width < 8:
                program.cast("extu", a, program.random.randint(width + 1, 8))
                program.cast("exts", b, program.random.randint(width + 1, 8))
            else:
                program.unary("sbox", a)
        self.check(program, random_rows=16)

    def test_chains(self):
        program = Program(seed=2)
        a, b, c = (program.argument(8) for _ in range(3))
        steps = [
            *(lambda x, y, name=name: program.binary(name, x, y) for name in BINARY),
            lambda x, y: program.unary("not", x),
            lambda x, y: program.unary("sbox", x),
            lambda x, y: program.lookup(x, 8),
            lambda x, y: program.select(program.compare("slt", x, y), y, x),
            lambda x, y: program.cast("exts", program.cast("trunc", x, 5), 8),
            lambda x, y: program.cast("extu", program.lookup(program.cast("trunc", x, 3), 7), 8),
        ]
        # Each step comes once first, once second and once last, and chains share their batches.
        orders = [program.random.sample(steps, len(steps)) for _ in range(3)]
        for first, second, third in zip(*orders, strict=True):
            third(second(first(a, b), c), a)
        self.check(program, random_rows=16)

    def test_sum_that_outgrows_its_digits(self):
        program = Program(seed=3)
        a, b = program.argument(4), program.argument(4)
        total = a
        for _ in range(6):
            total = program.binary("sub", program.binary("add", total, total), b)
        program.results = [total, a]
        self.check(program, random_rows=48)
