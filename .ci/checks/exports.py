"""An export is valid, is posed as its payload is, and converts again to the same animal, also by way of Blender."""

import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from common import (
    ANIMALS,
    REPOSITORY,
    SCRATCH,
    SHARED,
    WILD,
    convert,
    corpus,
    foxconv,
    judge,
    need,
    payload,
)
from scipy.spatial import cKDTree  # type: ignore[import-untyped]

HERE = Path(__file__).parent
KINDS = ("quaternius_wolf", "m2m_horse", "lynx", "puma", "chicken", "eagle_fbx", "moose_lowpoly", "rabbit_static")
SOURCES: dict[str, Path] = {name: (ANIMALS | WILD)[name]["path"] for name in KINDS}
SOURCES["stand_in"] = REPOSITORY / "fixtures/fox-anatomy.zip"
# Blender ends a clip on a whole frame.
BLENDER_FRAME = 1 / 60


def node(script: Path, *arguments: str | Path) -> list:
    return json.loads(subprocess.run(["node", script, *arguments], capture_output=True, check=True).stdout)


def frames(animal: SimpleNamespace, clip: str) -> np.ndarray:
    return np.concatenate([section.clips[clip].frames[..., :3] for section in payload.visible(animal)], 1)


def box(animal: SimpleNamespace) -> np.ndarray:
    rest = np.concatenate([section.rest[:, :3] for section in payload.visible(animal)])
    return np.array([rest.min(0), rest.max(0)])


def size(animal: SimpleNamespace) -> float:
    return float(np.linalg.norm(np.ptp(box(animal), axis=0)))


def worst_pose(animal: SimpleNamespace, export: Path, past: float) -> float:
    """The furthest that three.js puts any vertex from the payload's, in diagonals, `past` five frames of each clip."""
    requests, baked = [], []
    for take, (name, clip) in enumerate(animal.sections[0].clips.items()):
        shapes, spans = frames(animal, name), len(clip.frames) - (not clip.loop)
        for frame in np.linspace(0, spans - 1, 5).astype(int):
            requests.append([[take], clip.duration * (frame + past) / spans])
            baked.append(shapes[frame] * (1 - past) + shapes[(frame + 1) % len(shapes)] * past)
    worst = 0.0
    for posed, wanted in zip(node(SHARED / "tools/three_poses.mjs", export, json.dumps(requests)), baked):
        points = np.reshape(posed, (-1, 3))[:, [2, 0, 1]] * [100, -100, 100]
        worst = max(worst, cKDTree(wanted).query(points)[0].max())
    return worst / size(animal)


def need_kept(there: SimpleNamespace, back: SimpleNamespace, way: str, seconds: float) -> None:
    payload.check(back.folder)
    before, after = there.sections[0].clips, back.sections[0].clips
    need(before.keys() == after.keys(), f"{way}: the clips differ in {before.keys() ^ after.keys()}")
    for name, clip in before.items():
        is_same = clip.loop == after[name].loop and abs(clip.duration - after[name].duration) <= seconds
        need(is_same, f"{way}: {name} lasts or loops differently")
        was, now = (animal.build["clips"][name].get("stride", 0) for animal in (there, back))
        need(abs(was - now) <= 0.01 * was, f"{way}: {name}'s stride of {was} became {now}")
    need(np.abs(box(there) - box(back)).max() < 0.01 * size(there), f"{way}: the size differs")
    need((not there.ground, not there.aim) == (not back.ground, not back.aim), f"{way}: the rigs differ")
    if there.ground and "trot" in before:
        slides = {name: row.get("slide", 0) for name, row in payload.gait(back.folder).items()}
        need(max(slides.values()) <= max(0.05, *(row.get("slide", 0) + 0.01 for row in payload.gait(there.folder).values())), f"{way}: the paws slide: {slides}")


def check(name: str) -> str:
    export, there = SCRATCH / f"{name}.glb", payload.load(convert(SOURCES[name], name))
    foxconv("export", SOURCES[name], "--output", export)
    errors = node(HERE / "validate_gltf.mjs", export)
    need(not errors, f"the validator says: {errors[:2]}")
    worst, between = worst_pose(there, export, 0), worst_pose(there, export, 0.5)
    need(worst < 0.01, f"three.js poses it {worst:.1%} off")
    need(between < 0.03, f"three.js poses it {between:.1%} off between two frames")

    direct = payload.load(convert(export, f"{name}-direct"))
    need_kept(there, direct, "directly", 0.002)
    credits = (direct.folder / f"{name}-credits.txt").read_text("utf-8")
    need(all(line in credits for key, line in corpus.gltf_json(export)["asset"]["extras"].items() if key in ("title", "author", "source")), "the credits are lost")

    # Debian's Blender takes numpy from the first Python on the path.
    command: list[str | Path] = ["blender", "-b", "--python-exit-code", "1", "-P", HERE / "blender_round_trip.py", "--", export]
    subprocess.run(command, env=os.environ | {"PATH": os.defpath}, capture_output=True, check=True)
    polished = payload.load(convert(SCRATCH / f"{name}-blender.glb", f"{name}-blender"))
    need_kept(there, polished, "through Blender", BLENDER_FRAME)
    return f"posed within {worst:.2%}, and {between:.2%} between frames"


judge(list(SOURCES), check)
