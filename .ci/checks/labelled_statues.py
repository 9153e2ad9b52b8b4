"""Freezes frames of payloads as statues whose nose and paws are known, for fitting pipelines/labelling.toml.

Usage: labelled_statues.py OUT LEGS:PAYLOAD...     LEGS is 4, 2 or 0. Each payload must face forward, the right way up
"""
import json
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

sys.path.append(str(Path(os.environ.get("FOXCONV_SHARED", Path(__file__).resolve().parents[3] / "shared")) / "tools"))
import looks

import payload

Points = NDArray[np.float64]
# There are far fewer birds and fish than four-legged animals, so each counts for more.
STATUES = {4: 8, 2: 16, 0: 8}
STRIKING = ("gallop", "run", "rest", "sleep", "pounce", "feed", "play_bow", "bound")


def marks(p: Any, rest: Points, legs: int) -> list[int]:
    """The vertices of the nose, and of each paw's toe."""
    x, y, z = rest.T
    nose = int(np.argmax(x - 0.8 * np.abs(y - np.median(y)) - (0.25 if legs == 4 else -0.2) * z))
    if legs == 4:
        section = p.sections[p.ground["section"] - 1].rest[:, :3]
        soles = [section[np.array(paw["sole"]) - 1] for paw in p.ground["paws"]]
        return [nose] + [int(np.linalg.norm(rest - sole[sole[:, 0].argmax()], axis=1).argmin()) for sole in soles]
    return [nose] + [int(np.argmax(np.where(y * side > 0, x - 1.5 * z, -np.inf))) for side in (-1, 1)[:legs]]


def varied(points: Points, rest: Points, random: np.random.Generator) -> Points:
    """With other proportions, perhaps with its front turned aside, and perhaps tipped."""
    if random.random() < 0.4:
        share = np.clip((rest[:, 0] / rest[:, 0].max() - 0.3) / 0.4, 0, 1)
        pivot = points[np.abs(share - 0.5).argsort()[:50]].mean(0)
        points = Rotation.from_rotvec(np.outer(share, [0, 0, random.uniform(-1.3, 1.3)])).apply(points - pivot) + pivot
    tip = random.normal(0, [0.2, 0.45, 0]) * (random.random() < 0.35)
    turn = Rotation.from_euler("z", random.uniform(0, 7) * (random.random() < 0.5)) * Rotation.from_rotvec(tip)
    return np.asarray(turn.apply(points * np.exp(random.normal(0, 0.1, 3))))


def freeze(folder: Path, legs: int, out: Path) -> None:
    p, seed = payload.load(folder), zlib.crc32(folder.name.encode())
    random, (triangles, rest) = np.random.default_rng(seed), looks.joined(p)
    takes = [name for name, clip in p.build["clips"].items() if clip.get("takes")]
    clips = 2 * takes + [name for name in p.build["clips"] if name in STRIKING or name == "walk"]
    for index in range(STATUES[legs] + min(len(takes), 6)):
        clip = str(random.choice(clips)) if clips and index > 1 else None
        points = random.choice(looks.joined(p, clip)[1]) if clip else rest
        points = varied(points, rest, random) if index else points
        statue = {"positions": points.round(3).tolist(), "triangles": triangles.tolist(), "marks": marks(p, rest, legs), "held_out": seed % 3 == 0}
        (out / f"{folder.name}-{index}{clip or ''}.json").write_text(json.dumps(statue))


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for argument in sys.argv[2:]:
        freeze(Path(argument[2:]), int(argument[0]), Path(sys.argv[1]))
