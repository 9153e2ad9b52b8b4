#!/usr/bin/env python3
"""Converts the corpus's standing animals, and prints what each asks of the game, for docs/benchmarks.md.

Usage: weight.py FOXCONV SHARED [OUT]
SHARED is the folder with the corpus. The payloads are left in OUT, if that is given. It exits 1 if a target is missed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# The game spends as long on a row of the ground rig as on this many vertices.
ROW_COST = 4
MOST_COST, MEDIAN_COST, MEDIAN_MEGABYTES = 6920, 4500, 10


class Weight(NamedTuple):
    vertices: int
    rows: int
    cost: int
    frames: int
    megabytes: float


def weigh(folder: Path) -> Weight:
    record = json.loads(next(folder.glob("*-build.json")).read_bytes())
    paws = [paw for rig in folder.glob("*-ground.json") for paw in json.loads(rig.read_bytes())["paws"]]
    vertices, rows = record["vertices"], sum(len(paw["vertices"]) for paw in paws)
    frames = sum(clip["frames"] for clip in record["clips"].values())
    return Weight(vertices, rows, vertices + ROW_COST * rows, frames, next(folder.glob("*.skan")).stat().st_size / 1e6)


def print_row(name: str, *figures: float) -> None:
    print(f"| {name} |", *(f"{count:,.0f} |" for count in figures[:-1]), f"{figures[-1]:.1f} |", flush=True)


def main(foxconv: Path, corpus: Path, out: Path) -> bool:
    manifests = (json.loads((corpus / name).read_bytes()) for name in ("animals.json", "wild.json"))
    print("| Animal | Vertices | Leg rows | Cost | Frames | SKAN, MB |\n| --- | --- | --- | --- | --- | --- |")
    weights = []
    for animal in (animal for manifest in manifests for animal in manifest if animal["standing"]):
        folder = out / animal["name"]
        subprocess.run([foxconv, corpus / animal["entry"], "-o", folder, "--force"], check=True, capture_output=True)
        weights.append(weigh(folder))
        print_row(animal["name"], *weights[-1])
    median = Weight._make(statistics.median(column) for column in zip(*weights))
    most = Weight._make(max(column) for column in zip(*weights))
    print_row(f"Median of {len(weights)}", *median)
    print_row("Largest", *most)
    return most.cost <= MOST_COST and median.cost <= MEDIAN_COST and median.megabytes <= MEDIAN_MEGABYTES


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        binary, shared, kept = (Path(argument).resolve() for argument in (*sys.argv[1:], scratch)[:3])
        sys.exit(not main(binary, shared / "corpus", kept))
