"""Each standing quadruped still faces forward and walks when it is turned, rescaled, stripped or decimated."""
import json, shutil, struct, zlib

import numpy as np
from scipy.spatial.transform import Rotation

from common import ANIMALS, SCRATCH, convert, judge, need_walking
import corpus, payload

Y_UP = np.array([[0, -1, 0], [0, 0, 1], [1, 0, 0]])
Z_UP = np.diag([1, -1, 1])


def heading(name, up):
    """A turn that differs from animal to animal."""
    return Rotation.from_rotvec(np.multiply(up, zlib.crc32(name.encode()) % 360), degrees=True)


def nameless(name, animal):
    """The glTF itself, turned, a hundred times as large, and without a name in it."""
    document, turn, folder = corpus.gltf_json(animal["path"]), heading(name, [0, 1, 0]), SCRATCH / f"{name}-source"
    for items in document.values():
        for item in items if isinstance(items, list) else []:
            if isinstance(item, dict):
                item.pop("name", None)
    scene = document["scenes"][document.get("scene", 0)]
    document["nodes"].append({"children": scene["nodes"], "rotation": turn.as_quat().tolist(), "scale": [100] * 3})
    scene["nodes"] = [len(document["nodes"]) - 1]
    shutil.copytree(animal["path"].parent, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    folder.chmod(0o755)
    data, text = animal["path"].read_bytes(), json.dumps(document).encode()
    if data[:4] == b"glTF":
        text, rest = text + b" " * (-len(text) % 4), data[20 + struct.unpack("<I", data[12:16])[0] :]
        text = struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest
    (folder / animal["path"].name).write_bytes(text)
    return folder / animal["path"].name, turn.apply(animal["forward"])


def statue(name, animal, matrix, vertices=4000, stride=False):
    """One frame of the animal's own payload, as a bare OBJ."""
    (SCRATCH / f"{name}.toml").write_text(f"fit.vertices = {vertices}")
    sections = payload.visible(payload.load(convert(animal["path"], f"{name}-first", "--pipeline", SCRATCH / f"{name}.toml")))
    lines, first = [], 1
    for section in sections:
        frames = section.clips["walk"].frames
        points = (frames[len(frames) // 8] if stride else section.rest)[:, :3] @ matrix.T
        lines += ["v %.6g %.6g %.6g" % tuple(point) for point in points] + ["f %d %d %d" % tuple(t + first) for t in section.triangles]
        first += len(points)
    (SCRATCH / f"{name}.obj").write_text("\n".join(lines))
    return SCRATCH / f"{name}.obj", matrix[:, 0]


KINDS = {
    "nameless": nameless,
    "statue": lambda name, animal: statue(name, animal, heading(name, [0, 1, 0]).as_matrix() @ Y_UP * 0.37),
    "z_up": lambda name, animal: statue(name, animal, Z_UP * 0.01),
    "decimated": lambda name, animal: statue(name, animal, np.diag([-1, 1, -1]) @ Y_UP * 12, vertices=700),
    "mid_stride": lambda name, animal: statue(name, animal, heading(name, [0, 1, 0]).as_matrix() @ Y_UP * 0.01, stride=True),
}


def check(case: str) -> None:
    animal, kind = case.split("-")
    source, forward = KINDS[kind](case, ANIMALS[animal])
    need_walking(convert(source, case), forward)


standing = {name: animal for name, animal in ANIMALS.items() if animal["standing"]}
judge([f"{name}-{kind}" for name, animal in standing.items() for kind in KINDS if kind != "nameless" or animal["format"].startswith("gl")], check)
