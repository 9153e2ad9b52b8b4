"""Holds the corpus to the limits of a believable animal, and to the count that passes them."""

import re
import subprocess
import sys

from common import FOXCONV, SCRATCH, SHARED

FEWEST: dict[str, int] = {"motion": 27, "ready": 36}


def holds(stage: str, fewest: int) -> bool:
    command = [sys.executable, str(SHARED / "tools/lifelike.py"), FOXCONV, stage, str(SCRATCH / stage)]
    said = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    count = re.search(rf"(?m)^{stage}: (\d+) passed, \d+ failed$", said)
    passed = int(count[1]) if count else 0
    print(said[: count.start()] if count else said, end="")
    print(f"{stage}: {passed} animals are within the limits, and {fewest} must be")
    return passed >= fewest


results = [holds(stage, fewest) for stage, fewest in FEWEST.items()]
sys.exit(not all(results))
