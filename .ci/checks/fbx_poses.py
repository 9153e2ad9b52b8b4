"""Frames baked from FBX takes lie on the vertices that Blender poses."""
import json, subprocess

import numpy as np
from scipy.spatial import cKDTree

from common import ANIMALS, FOXCONV, REPOSITORY, SCRATCH, convert, foxconv, judge, need
import payload


def check(name):
    animal = ANIMALS[name]
    # Planting moves the legs on purpose.
    pipeline = SCRATCH / f"{name}.toml"
    foxconv("init", animal["path"], "--output", pipeline)
    pipeline.write_text(pipeline.read_text().replace("\ntakes = ", "\nplanted = false\ntakes = "))
    made, requests, baked = payload.check(convert(pipeline, name)), [], []
    listing = subprocess.run([FOXCONV, "inspect", animal["path"]], capture_output=True, text=True).stdout
    take_names = [line.split()[1] for line in listing.split("Takes\n")[1].splitlines()[1:] if line.strip()]
    for clip_name, clip in made.sections[0].clips.items():
        origin, count = made.build["clips"][clip_name], len(clip.frames)
        for frame in {count // 5, count // 2} if origin.get("takes") else []:
            seconds = origin["from"] + (origin["to"] - origin["from"]) * frame / (count - (not clip.loop))
            requests.append([take_names[origin["takes"][0]], seconds])
            baked.append((clip_name, made.sections[0].clips[clip_name].frames[frame, :, :3]))
    answers = SCRATCH / f"{name}.json"
    script = ["-P", REPOSITORY / ".ci/checks/blender_poses.py", "--", animal["path"], json.dumps(requests), answers]
    subprocess.run(["blender", "-b", "--factory-startup", "--python-exit-code", "1", *script], check=True, stdout=subprocess.DEVNULL)
    matrix, worst = np.reshape(made.build["source_to_payload"], (4, 4)), 0
    pairs = [pair for pair in zip(baked, json.loads(answers.read_text()), strict=True) if pair[1]]
    for (clip_name, ours), theirs in pairs:
        theirs = np.array(theirs) @ matrix[:3, :3].T + matrix[:3, 3]
        # A frame may be shifted as a whole: travel is removed, and a sunken frame is lifted.
        tree, shift = cKDTree(theirs), (theirs.max(0) - ours.max(0))
        for _ in range(12):
            shift = shift + np.median(theirs[tree.query(ours + shift)[1]] - ours - shift, axis=0)
        error = np.percentile(tree.query(ours + shift)[0], 90) / np.linalg.norm(np.ptp(ours, axis=0))
        need(error < 0.002, f"{clip_name}: {error:.2%} of its size away from Blender")
        worst = max(worst, error)
    need(2 * len(pairs) > len(baked), "too few takes were compared")
    return f"{len(pairs)} frames within {worst:.4%} of its size; {len(baked) - len(pairs)} of takes that Blender skips"


judge([name for name, animal in ANIMALS.items() if animal["format"] == "fbx"], check)
