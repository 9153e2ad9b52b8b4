"""Runs each script in the shared `cases` folder: small inputs that were once mishandled."""

import subprocess
import sys
from pathlib import Path

from common import FOXCONV, SHARED, judge, need

# The scripts of `cases/open` that pass.
MENDED = (
    "anatomy-ankle-panic.sh",
    "based-on-other-download-credits.sh",
    "big-walk-not-adapted.sh",
    "export-lender-licence-silent.sh",
    "export-replaces-download.sh",
    "export-rest-sinks.sh",
    "init-hides-new-take.sh",
    "init-unusable-path.sh",
    "pack-download-url-lost.sh",
    "pack-repainted-skin-old-coats.sh",
    "pack-reserved-id.sh",
    "pack-roster-edit-lost.sh",
    "pack-two-at-once.sh",
    "reports.py",
    "species-names-disagree.sh",
    "stale-preview-dot.sh",
    "stale-unread-file.sh",
)
FOLDER = SHARED / "cases"
CASES: dict[str, Path] = {name: FOLDER / "open" / name for name in MENDED} | {
    path.name: path for path in FOLDER.iterdir() if path.suffix in (".sh", ".py")
}


def holds(name: str) -> None:
    interpreter = sys.executable if name.endswith(".py") else "bash"
    result = subprocess.run([interpreter, CASES[name], FOXCONV], capture_output=True, text=True, check=False)
    need(result.returncode == 0, f"exit {result.returncode}: {(result.stdout + result.stderr).strip()[-600:]}")


judge(sorted(CASES), holds)
