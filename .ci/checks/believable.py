"""Holds each animal to the judges that it is listed under in `expected.toml`, so that a single regression fails."""

import subprocess
import sys
import tomllib
from pathlib import Path

from common import FOXCONV, SCRATCH, SHARED

EXPECTED: dict[str, dict[str, list[str]]] = tomllib.loads(Path(__file__).with_name("expected.toml").read_text("utf-8"))


def holds(stage: str, manifest: str, animals: list[str]) -> bool:
    tools = SHARED / "tools"
    judge = [tools / "poses.py", FOXCONV] if stage == "poses" else [tools / "lifelike.py", FOXCONV, stage]
    arguments = [*judge, SCRATCH / stage, SHARED / "corpus" / f"{manifest}.json", "--only", ",".join(animals)]
    said = subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=False).stdout
    print(f"{manifest}.json:\n{said}", end="")
    # A name that the manifest lacks is not judged, so the count must match too.
    return f"{stage}: {len(animals)} passed, 0 failed" in said


results = [holds(stage, *listed) for stage, manifests in EXPECTED.items() for listed in manifests.items()]
sys.exit(not all(results))
