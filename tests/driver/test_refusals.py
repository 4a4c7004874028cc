"""Each refusal names its cause, and leaves every file as it was."""

import json
import resource
import shutil
import stat
from pathlib import Path

from support import (
    CHUNK_ROWS,
    EVAL_KEY,
    LOOKUP,
    SECRET_KEY,
    SWAP,
    SWAP_INPUT,
    DriverTest,
    compile_program,
    decrypt_command,
    encrypt,
    encrypt_command,
    flip_bit,
    keygen_command,
    luthier,
    run_command,
    write,
)


def disk_with_room_for(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def compile_command(program, directory="new"):
    return ["compile", program, "--rows", 1, "-o", directory]


class Refusals(DriverTest):
    def setUp(self):
        super().setUp()
        compile_program(SWAP, "swap")
        luthier(*encrypt_command("swap", write("in.csv", SWAP_INPUT)))
        luthier(*run_command("swap", "in.ct"))
        luthier(*keygen_command("swap", "other.secret", "other.eval"))

    def test_malformed_programs(self):
        write("bad.mlir", LOOKUP.replace("enc.lut", "enc.lot"))
        self.assert_refused(compile_command("bad.mlir"), r"^bad.mlir:3:\d+: error: ")
        self.assert_refused(compile_command("bad.mlir", "swap"), "enc.lot")
        self.assert_refused(compile_command("absent.mlir"), "absent.mlir: No such file")
        self.assert_refused(compile_command("other.secret"), "is a secret key, not MLIR source")

    def test_bad_command_lines(self):
        explain = ["explain", "swap.mlir", "--rows"]
        for command, cause in [
            (["frobnicate"], "frobnicate"),
            (["explain", "swap.mlir"], "--rows is required"),
            ([*explain, "0"], "--rows takes a whole number"),
            ([*explain, "-1"], "--rows takes a whole number"),
            ([*explain, "1", "--key-budget", "lots"], "takes a size such as 20MB"),
            ([*explain, "1", "--strategy", "quantum"], "'quantum'; this Luthier has 'auto', "),
            ([*run_command("swap", "in.ct"), "--threads", "0"], "--threads takes a whole number"),
        ]:
            self.assert_refused(command, cause)

    def test_a_bad_value_after_many_good_ones(self):
        write("bad.csv", "a,b\n" + "1,2\n" * 3 * CHUNK_ROWS + "1,16\n")
        place = rf"bad.csv: row {3 * CHUNK_ROWS + 2}, column 2 \('b'\): '16' is out of range"
        self.assert_refused(encrypt_command("swap", "bad.csv"), place)
        self.assert_refused(["exec", "swap.mlir", "--input", "bad.csv"], place)
        self.assert_refused(["exec", "swap.mlir", "--input", "bad.csv", "--clear"], place)

    def test_wrong_keys(self):
        self.assert_refused(decrypt_command("swap", key="other.secret"), "wrong key: out.ct")
        self.assert_refused(run_command("swap", "in.ct", key="other.eval"), "wrong key: in.ct")
        extend = keygen_command("swap", SECRET_KEY, "other.eval", "--extend")
        self.assert_refused(extend, "wrong key: other.eval")

    def test_files_of_another_kind(self):
        for command, cause in [
            (run_command("swap", "in.ct", key=SECRET_KEY), "a secret key, not an evaluation key"),
            (decrypt_command("swap", key=EVAL_KEY), "an evaluation key, not a secret key"),
            (run_command("swap", "in.csv"), "in.csv is not a ciphertext file"),
            (encrypt_command("swap", "out.ct"), "out.ct is not CSV"),
            (decrypt_command("in.ct"), "a ciphertext file, not a compiled directory"),
            (decrypt_command("swap.mlir"), "swap.mlir is not a compiled directory"),
            (run_command("swap/client.json", "in.ct"), "not a directory made by"),
            (["inspect", "in.csv"], "not one of Luthier's files"),
        ]:
            self.assert_refused(command, cause)

    def test_damage_at_the_end_of_a_long_file_prints_no_rows(self):
        encrypt("swap", "1,2\n" * (2 * CHUNK_ROWS + 1))
        luthier(*run_command("swap", "in.ct"))
        flip_bit("out.ct", -100)
        self.assert_refused(decrypt_command("swap"), "out.ct is damaged.*rows 4097 to 4097")
        self.assert_refused(["inspect", "out.ct"], "out.ct is damaged")
        Path("in.ct").write_bytes(Path("in.ct").read_bytes()[:-1])
        self.assert_refused(run_command("swap", "in.ct"), "in.ct is cut short")

    def test_a_damaged_key_part(self):
        stored = encrypt(compile_program(LOOKUP), "1\n")
        shutil.copy(EVAL_KEY, "eval.key")
        flip_bit("eval.key", 1000)
        self.assert_refused(run_command("compiled", stored, key="eval.key"), "eval.key is damaged")

    def test_a_damaged_program(self):
        flip_bit("swap/program.luthier", -100)
        self.assert_refused(run_command("swap", "in.ct"), "program.luthier is damaged")

    def test_an_edited_client_json(self):
        client = json.loads(Path("swap/client.json").read_text())
        write("client.json", json.dumps({**client, "scheme": "weak"}))
        self.assert_refused(keygen_command("client.json", "s", "e"), "client.json is damaged")

    def test_an_unknown_scheme(self):
        client = Path(__file__).parent / "unknown-scheme.json"
        for command in (
            keygen_command(client, "s", "e"),
            encrypt_command(client, "in.csv"),
            decrypt_command(client),
        ):
            self.assert_refused(command, "unknown scheme 'toy'")

    def test_columns_that_do_not_fit(self):
        compile_program(LOOKUP, "lookup")
        encrypt("swap", "1,2\n", "short.ct")
        run_lookup = run_command("lookup", "in.ct")
        for command, cause in [
            (run_lookup, "no column is named 'x'; there are 'a', 'b'"),
            ([*run_lookup, "--column", "x=b"], "'b' of in.ct has the wrong type: it is 4-bit"),
            ([*run_lookup, "--column", "x=3"], "a number from 1 to 2"),
            ([*run_lookup, "--column", "z=a"], "no argument named 'z'"),
            (run_command("swap", "in.ct", "in.ct"), "columns 1 and 3 are both named 'a'"),
            (run_command("swap", "in.ct", "short.ct"), "short.ct has 1 row, but in.ct has 2"),
            (decrypt_command("swap", "in.ct"), "holds this program's arguments, not its results"),
            (decrypt_command("lookup"), "out.ct does not hold this program's results"),
        ]:
            self.assert_refused(command, cause)

    def test_secret_keys_are_private_and_never_overwritten(self):
        self.assertEqual(stat.S_IMODE(Path("other.secret").stat().st_mode), 0o600)
        for command in (
            keygen_command("swap", "other.secret", "new.eval"),
            keygen_command("swap", "new.secret", "other.secret"),
            encrypt_command("swap", "in.csv", "other.secret"),
            run_command("swap", "in.ct", output="other.secret"),
            [*decrypt_command("swap"), "-o", "other.secret"],
        ):
            self.assert_refused(command, "secret key.* never overwritten")
        self.assert_refused(keygen_command("swap", "same", "./same"), "cannot both be")

    def test_inputs_are_never_overwritten(self):
        for command in (
            encrypt_command("swap", "in.csv", "in.csv"),
            encrypt_command("swap", "in.csv", "swap/client.json"),
            run_command("swap", "in.ct", output="in.ct"),
            run_command("swap", "in.ct", output="swap/program.luthier"),
            [*decrypt_command("swap"), "-o", "out.ct"],
            ["exec", "swap.mlir", "--clear", "--input", "in.csv", "-o", "swap.mlir"],
        ):
            self.assert_refused(command, "is an input of this command")
        self.assert_refused(compile_command("swap.mlir", "swap.mlir"), "is a file")

    def test_a_full_disk(self):
        compile_program(LOOKUP, "lookup")
        for command, room in [
            (compile_command("lookup.mlir"), 1000),
            (compile_command("lookup.mlir", "swap"), 1000),
            (keygen_command("lookup", "new.secret", "other.eval"), 1000),
            (encrypt_command("swap", "in.csv"), 300),
            (run_command("swap", "in.ct"), 1000),
            ([*decrypt_command("swap"), "-o", "in.csv"], 16),
        ]:
            self.assert_refused(command, "cannot write", **disk_with_room_for(room))
        self.assert_refused(keygen_command("swap", "new.secret", "absent/eval"), "cannot write")
        with open("/dev/full", "w") as full:
            self.assert_refused(decrypt_command("swap"), "No space left", stdout=full)
