"""Long work shows its progress on a terminal, and can be interrupted."""

import os
import pty
import re
import select
import signal
import subprocess

from support import (
    CHUNK_ROWS,
    LOOKUP,
    LUTHIER,
    DriverTest,
    compile_program,
    encrypt,
    run_command,
    write,
)

BAR = re.compile(r"Running \[#* +\] +[1-9]\d*% +about .* left")


class Terminal(DriverTest):
    def test_a_long_run_shows_a_bar_and_dies_cleanly(self):
        compiled = compile_program(LOOKUP)
        stored = encrypt(compiled, "1\n" * 50 * CHUNK_ROWS)
        write("out.ct", "older results")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)

        command = [LUTHIER, *run_command(compiled, stored), "--threads", "1"]
        shown = ""
        with subprocess.Popen(command, stderr=terminal) as process:
            while not BAR.search(shown) and process.poll() is None:
                if select.select([screen], [], [], 0.1)[0]:
                    shown += os.read(screen, 4096).decode()
            process.kill()

        self.assertRegex(shown, BAR)
        self.assertEqual(process.returncode, -signal.SIGKILL)
        with open("out.ct") as older:
            self.assertEqual(older.read(), "older results")
