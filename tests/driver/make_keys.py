"""Makes the keys that the tests share, for the scheme that a user gets by default."""

import contextlib
import shutil

from support import (
    CHUNK_ROWS,
    EVAL_KEY,
    EXAMPLES,
    KEYS,
    SECRET_KEY,
    keygen_command,
    luthier,
)

shutil.rmtree(KEYS, ignore_errors=True)
KEYS.mkdir()
with contextlib.chdir(KEYS):
    luthier("compile", EXAMPLES / "01-total.mlir", "--rows", CHUNK_ROWS, "-o", "compiled")
    luthier(*keygen_command("compiled", SECRET_KEY, EVAL_KEY))
