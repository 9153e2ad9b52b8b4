"""Makes dense, textured statues of a payload's coat, as a scan or a sculpt would be."""

import json
import math
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import payload  # type: ignore[import-not-found]


class Statue(NamedTuple):
    """Each row is a vertex: position, normal and UV, in glTF's space."""

    rows: np.ndarray
    triangles: np.ndarray
    texture: bytes


def subdivided(folder: Path, vertices: int) -> Statue:
    """Cuts each triangle into a grid, for at least so many vertices."""
    coat = payload.load(folder).sections[0]
    cuts = math.ceil((2 * vertices / len(coat.triangles)) ** 0.5)
    steps = [(i, j) for i in range(cuts + 1) for j in range(cuts + 1 - i)]
    number = {step: n for n, step in enumerate(steps)}
    upright = [((i, j), (i + 1, j), (i, j + 1)) for i, j in steps]
    inverted = [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in steps]
    cells = np.array([[number[at] for at in cell] for cell in upright + inverted if all(at in number for at in cell)])
    weights = np.array([(cuts - i - j, i, j) for i, j in steps]) / cuts
    corners = coat.rest[coat.triangles].astype(float)
    rows = np.einsum("pc,tcv->tpv", weights, corners)
    # Rounded toward the corners' tangent planes, since flat facets would simplify for free.
    heights = np.einsum("tpcv,tcv->tpc", rows[:, :, None, :3] - corners[:, None, :, :3], corners[..., 3:6])
    rows[..., :3] -= 0.7 * np.einsum("pc,tpc,tcv->tpv", weights, heights, corners[..., 3:6])
    rows, merged = np.unique(rows.reshape(-1, 8).round(5).astype("<f4"), axis=0, return_inverse=True)
    y_up = np.array([[0, 0, 1], [-1, 0, 0], [0, 1, 0]])
    rows[:, :3] = rows[:, :3] @ y_up / 100
    rows[:, 3:6] = rows[:, 3:6] @ y_up / np.linalg.norm(rows[:, 3:6], axis=1, keepdims=True)
    triangles = merged.reshape(len(corners), -1)[:, cells].reshape(-1, 3)
    return Statue(rows, triangles, (folder / "skin.png").read_bytes())


def unshared(statue: Statue) -> Statue:
    """Gives each triangle its own three vertices."""
    rows = statue.rows[statue.triangles.ravel()]
    return Statue(rows, np.arange(len(rows)).reshape(-1, 3), statue.texture)


def reset_uvs(statue: Statue) -> Statue:
    """Maps every face to the whole texture, as Blender's UV Reset does."""
    loose = unshared(statue)
    loose.rows[:, 6:] = np.tile([[0, 0], [1, 0], [1, 1]], (len(loose.triangles), 1))
    return loose


def write_glb(statue: Statue, path: Path) -> Path:
    blobs = [statue.rows.tobytes(), statue.triangles.astype("<u4").tobytes(), statue.texture]
    starts = [sum(map(len, blobs[:i])) for i in range(len(blobs))]
    views = [{"buffer": 0, "byteOffset": start, "byteLength": len(blob)} for start, blob in zip(starts, blobs)]
    views[0]["byteStride"] = 32
    floats = [
        {"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": len(statue.rows), "type": kind}
        for at, kind in ((0, "VEC3"), (12, "VEC3"), (24, "VEC2"))
    ]
    indices = {"bufferView": 1, "componentType": 5125, "count": statue.triangles.size, "type": "SCALAR"}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    data = b"".join(blobs) + b"\0" * (-len(statue.texture) % 4)
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 2, "mimeType": "image/png"}],
        "accessors": [*floats, indices],
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    path.write_bytes(header + text + struct.pack("<I4s", len(data), b"BIN\0") + data)
    return path


def write_obj(statue: Statue, path: Path, groups: int) -> Path:
    """The bare shape, with its faces dealt out in turn to so many groups."""
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in statue.rows[:, :3].tolist()]
    for group in range(groups):
        lines.append(f"g part{group}")
        lines += [f"f {a} {b} {c}" for a, b, c in (statue.triangles[group::groups] + 1).tolist()]
    path.write_text("\n".join(lines) + "\n", "ascii")
    return path
