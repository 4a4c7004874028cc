"""Data and keys outlive programs."""

import ctypes
import os
import re
import shutil
import struct
from pathlib import Path

from support import (
    EVAL_KEY,
    LOOKUP,
    SECRET_KEY,
    SWAP,
    SWAP_INPUT,
    SWAP_OUTPUT,
    DriverTest,
    compile_program,
    decrypt_command,
    encrypt,
    flip_bit,
    keygen_command,
    luthier,
    run_and_decrypt,
    run_command,
    write,
)


def identity(*columns):
    """A program that returns its arguments, given as (width, name or None)."""
    types = ", ".join(f"!enc.int<{width}>" for width, _ in columns)
    values = ", ".join(f"%x{index}" for index in range(len(columns)))
    arguments = ", ".join(
        f"%x{index}: !enc.int<{width}>" + (f' {{enc.name = "{name}"}}' if name else "")
        for index, (width, name) in enumerate(columns)
    )
    return f"func.func @main({arguments}) -> ({types}) {{ return {values} : {types} }}"


def with_header_resealed(contents):
    """Puts the header's checksum right, following docs/formats.md."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    xxh3.restype = ctypes.c_uint64
    salt, size = struct.unpack_from("<QQ", contents, 16)
    start = 64
    end = start + (size + 8 + 63) // 64 * 64
    checksum = xxh3(contents[start : start + size], size, salt + start)
    return contents[: end - 8] + struct.pack("<Q", checksum) + contents[end:]


class StoredColumns(DriverTest):
    def setUp(self):
        super().setUp()
        encrypt(compile_program(SWAP, "swap"), SWAP_INPUT, "ab.ct")

    def test_a_later_program_picks_columns_by_name(self):
        later = compile_program(identity((4, "b")))
        self.assertEqual(run_and_decrypt(later, "ab.ct"), "result0\n2\n15\n")

    def test_unnamed_arguments_go_by_position(self):
        later = compile_program(identity((8, None), (4, None)))
        self.assertEqual(run_and_decrypt(later, "ab.ct"), "result0,result1\n1,2\n255,15\n")

    def test_inputs_and_results_are_joined(self):
        run_and_decrypt("swap", "ab.ct")
        later = compile_program(identity((8, "second"), (4, "b")))
        output = run_and_decrypt(later, "ab.ct", "swap.ct")
        self.assertEqual(output, "result0,result1\n1,2\n255,15\n")

    def test_a_column_is_chosen_by_name_or_number(self):
        later = compile_program(identity((4, "p"), (8, None)))
        output = run_and_decrypt(later, "ab.ct", options=["--column", "p=b", "--column", "arg1=1"])
        self.assertEqual(output, "result0,result1\n2,1\n15,255\n")

    def test_a_result_feeds_its_own_program_again(self):
        compiled = compile_program(LOOKUP)
        stored = encrypt(compiled, "0\n1\n2\n3\n")
        self.assertEqual(run_and_decrypt(compiled, stored), "y\n2\n0\n3\n1\n")
        os.rename("compiled.ct", "first.ct")
        output = run_and_decrypt(compiled, "first.ct", options=["--column", "x=y"])
        self.assertEqual(output, "y\n3\n2\n1\n0\n")

    def test_arguments_can_be_decrypted(self):
        self.assertEqual(luthier(*decrypt_command("swap", "ab.ct"), "--arguments"), SWAP_INPUT)

    def test_a_client_needs_only_client_json(self):
        os.rename("swap/client.json", "client.json")
        luthier(*keygen_command("client.json", "secret.key", "eval.key"))
        encrypt("client.json", SWAP_INPUT, key="secret.key")
        luthier(*run_command("swap", "in.ct", key="eval.key"))
        shutil.rmtree("swap")
        self.assertEqual(luthier(*decrypt_command("client.json", key="secret.key")), SWAP_OUTPUT)


class NativeCache(DriverTest):
    def setUp(self):
        super().setUp()
        encrypt(compile_program(SWAP), SWAP_INPUT)
        self.cache = Path("compiled/native.cache")
        self.intact = self.cache.read_bytes()

    def assert_rebuilt(self):
        self.assertEqual(run_and_decrypt("compiled", "in.ct"), SWAP_OUTPUT)
        self.assertEqual(self.cache.read_bytes(), self.intact)

    def test_missing(self):
        self.cache.unlink()
        self.assert_rebuilt()

    def test_damaged(self):
        flip_bit(self.cache, len(self.intact) // 2)
        self.assert_rebuilt()

    def test_of_another_build(self):
        tag = re.search(r"Built for +'(.{8})", luthier("inspect", self.cache))[1].encode()
        self.cache.write_bytes(with_header_resealed(self.intact.replace(tag, b"outdated", 1)))
        self.assertIn("outdated", luthier("inspect", self.cache))
        self.assert_rebuilt()

    def test_of_another_program(self):
        shutil.copy(f"{compile_program(LOOKUP, 'other')}/native.cache", self.cache)
        self.assert_rebuilt()

    def test_that_cannot_be_written(self):
        # Permissions would not stop root, but a directory in the cache's place stops anyone.
        self.cache.unlink()
        self.cache.mkdir()
        self.assertEqual(run_and_decrypt("compiled", "in.ct"), SWAP_OUTPUT)

    def test_a_fresh_one_is_kept(self):
        before = self.cache.stat().st_ino
        run_and_decrypt("compiled", "in.ct")
        self.assertEqual(self.cache.stat().st_ino, before)


class Keys(DriverTest):
    def test_extending_adds_only_what_is_missing(self):
        swap, lookup = compile_program(SWAP, "swap"), compile_program(LOOKUP, "lookup")
        eval_key = Path("eval.key")
        luthier(*keygen_command(swap, "secret.key", eval_key))
        secret = Path("secret.key").read_bytes()
        self.assertNotIn("Part", luthier("inspect", eval_key))
        encrypt(lookup, "1\n2\n", key="secret.key")

        within_keys = ["compile", "lookup.mlir", "--rows", 100, "--keys", eval_key, "-o", "again"]
        self.assert_refused(within_keys, r"is missing '.+keygen --extend")
        self.assert_refused(run_command(lookup, "in.ct", key=eval_key), r"is missing '.+--extend")

        luthier(*keygen_command(lookup, "secret.key", eval_key, "--extend"))
        luthier(*within_keys)
        output = run_and_decrypt("again", "in.ct", secret_key="secret.key", eval_key=eval_key)
        self.assertEqual(output, "y\n0\n3\n")

        before = eval_key.stat().st_ino
        luthier(*keygen_command(lookup, "secret.key", eval_key, "--extend"))
        luthier(*keygen_command(swap, "secret.key", eval_key, "--extend", "--all-parts"))
        self.assertEqual(eval_key.stat().st_ino, before)
        self.assertEqual(Path("secret.key").read_bytes(), secret)

    def test_extending_keeps_the_parts_of_another_scheme(self):
        program = write("lookup.mlir", LOOKUP)
        shutil.copy(EVAL_KEY, "eval.key")
        parts = {line for line in luthier("inspect", "eval.key").splitlines() if "Part" in line}
        budget = EVAL_KEY.stat().st_size - 1
        luthier("compile", program, "--rows", 4, "--key-budget", budget, "-o", "small")
        luthier(*keygen_command("small", SECRET_KEY, "eval.key", "--extend"))
        extended = {line for line in luthier("inspect", "eval.key").splitlines() if "Part" in line}
        self.assertLess(parts, extended)
        # The column was encrypted for the other scheme.
        stored = encrypt(compile_program(LOOKUP), "1\n2\n")
        self.assertEqual(run_and_decrypt("small", stored, eval_key="eval.key"), "y\n0\n3\n")
