"""Runs each script in the shared `cases` folder: small inputs that were once mishandled."""

import subprocess
import sys
from pathlib import Path

from common import FOXCONV, SHARED, judge, need

CASES: dict[str, Path] = {path.name: path for path in (SHARED / "cases").iterdir() if path.suffix in (".sh", ".py")}


def holds(name: str) -> None:
    interpreter = sys.executable if name.endswith(".py") else "bash"
    result = subprocess.run([interpreter, CASES[name], FOXCONV], capture_output=True, text=True, check=False)
    need(result.returncode == 0, f"exit {result.returncode}: {(result.stdout + result.stderr).strip()[-600:]}")


judge(sorted(CASES), holds)
