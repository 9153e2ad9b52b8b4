"""Strips a glTF model of its colours, as a sculpt or a file for printing comes."""

import json
import shutil
import struct
from pathlib import Path

GLB_HEADER = struct.Struct("<4sIII4s")


def without_colours(text: bytes) -> bytes:
    document = json.loads(text)
    for key in ("materials", "textures", "images", "samplers"):
        document.pop(key, None)
    for mesh in document["meshes"]:
        for primitive in mesh["primitives"]:
            primitive.pop("material", None)
            primitive["attributes"].pop("COLOR_0", None)
    return json.dumps(document).encode()


def stripped(model: Path, folder: Path) -> Path:
    """The copy is in `folder`, with the files that lay beside the model but for its pictures."""
    shutil.copytree(model.parent, folder, ignore=shutil.ignore_patterns("*.png", "*.jp*g"), copy_function=shutil.copyfile)
    copy, data = folder / model.name, model.read_bytes()
    if model.suffix == ".gltf":
        copy.write_bytes(without_colours(data))
        return copy
    magic, version, _, length, kind = GLB_HEADER.unpack_from(data)
    text, rest = without_colours(data[GLB_HEADER.size :][:length]), data[GLB_HEADER.size + length :]
    text += b" " * (-len(text) % 4)
    copy.write_bytes(GLB_HEADER.pack(magic, version, GLB_HEADER.size + len(text) + len(rest), len(text), kind) + text + rest)
    return copy
