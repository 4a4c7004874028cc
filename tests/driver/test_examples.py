"""The examples give the results that are stored beside them."""

import shlex

from support import EXAMPLES, DriverTest, luthier


def read(name, suffix):
    return (EXAMPLES / f"{name}{suffix}").read_text()


class Examples(DriverTest):
    def test_each_clear_and_encrypted(self):
        names = sorted(program.stem for program in EXAMPLES.glob("*.mlir"))
        self.assertTrue(names)
        for name in names:
            with self.subTest(name):
                command = ["exec", EXAMPLES / f"{name}.mlir", "--input", EXAMPLES / f"{name}.csv"]
                for shared in EXAMPLES.glob(f"{name}.shared.*.csv"):
                    command += ["--shared", f"{shared.suffixes[-2][1:]}={shared}"]
                self.assertEqual(luthier(*command, "--clear"), read(name, ".expected.csv"))
                self.assertEqual(luthier(*command), read(name, ".expected.csv"))

    def test_encrypt_once_compute_twice(self):
        section = read("README", ".md").split("## Encrypt once, compute twice")[1]
        for line in section.splitlines():
            if line.startswith("luthier "):
                words = shlex.split(line)[1:]
                output = luthier(*(EXAMPLES / w if w[0] == "0" else w for w in words))
        self.assertEqual(output, read("05-cap", ".expected.csv"))
