"""Draco and meshopt copies of an animal give the payload of its plain twin, within their quantisation."""
import numpy as np
from scipy.spatial import cKDTree

from common import ANIMALS, SHARED, convert, judge, need
import payload

ENCODED = SHARED / "corpus/conformance/encoded"


def check(name):
    twin = next(animal["path"] for animal in ANIMALS.values() if animal["path"].name == name.split("/")[1])
    ours, plain = (payload.check(convert(path, f"{name}-{i}")) for i, path in enumerate([ENCODED / name, twin]))
    need(list(ours.sections[0].clips) == list(plain.sections[0].clips), "the clips differ")
    need((bool(ours.ground), bool(ours.aim)) == (bool(plain.ground), bool(plain.aim)), "the rigs differ")
    size, worst = np.linalg.norm(np.ptp(plain.sections[0].rest[:, :3], axis=0)), 0
    for clip in ours.sections[0].clips:
        for phase in (0, 0.3, 0.7):
            a, b = (np.concatenate([played(s.clips[clip], phase) for s in payload.visible(p)]) for p in (ours, plain))
            # Simplification may keep other vertices of the same surface.
            worst = max(worst, np.percentile(cKDTree(b).query(a)[0], 75) / size)
    need(worst < 0.01, f"{worst:.2%} of its size away from the plain twin")
    return f"within {worst:.3%} of its size"


def played(clip, phase):
    frame, blend = divmod(phase * (len(clip.frames) - (not clip.loop)), 1)
    before, after = (clip.frames[int(frame + step) % len(clip.frames), :, :3] for step in (0, 1))
    return before + (after - before) * blend


judge(sorted(path.relative_to(ENCODED).as_posix() for path in ENCODED.glob("*/*.glb")), check)
