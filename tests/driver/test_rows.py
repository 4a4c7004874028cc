"""Any number of rows is right, whatever number the program was compiled for."""

import random

from support import CHUNK_ROWS, LOOKUP, SWAP, DriverTest, compile_program, csv_of


def random_table(rows, widths):
    generator = random.Random(rows)
    return csv_of([generator.getrandbits(width) for width in widths] for _ in range(rows))


class Rows(DriverTest):
    def test_with_lookups(self):
        compiled = compile_program(LOOKUP, rows=100)
        for rows in (0, 1, CHUNK_ROWS, CHUNK_ROWS + 1):
            with self.subTest(rows=rows):
                self.assert_matches_clear_run(compiled, random_table(rows, [2]))

    def test_many_chunks(self):
        table = random_table(20 * CHUNK_ROWS - 1, [8, 4])
        self.assert_matches_clear_run(compile_program(SWAP, rows=1), table)
