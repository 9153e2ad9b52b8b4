"""Makes a dense, textured statue of a payload's coat, as a scan or a sculpt would be."""
import json, math, struct

import numpy as np

import payload


def write_dense(folder, path, vertices):
    """Cuts each triangle into a grid, for at least so many vertices. Returns how many there are."""
    coat = payload.load(folder).sections[0]
    cuts = math.ceil((2 * vertices / len(coat.triangles)) ** 0.5)
    steps = [(i, j) for i in range(cuts + 1) for j in range(cuts + 1 - i)]
    number = {step: n for n, step in enumerate(steps)}
    cells = [((i, j), (i + 1, j), (i, j + 1)) for i, j in steps] + [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in steps]
    cells = np.array([[number[corner] for corner in cell] for cell in cells if all(corner in number for corner in cell)])
    weights, corners = np.array([(cuts - i - j, i, j) for i, j in steps]) / cuts, coat.rest[coat.triangles].astype(float)
    rows = np.einsum("pc,tcv->tpv", weights, corners)
    # Rounded toward the corners' tangent planes, since flat facets would simplify for free.
    heights = np.einsum("tpcv,tcv->tpc", rows[:, :, None, :3] - corners[:, None, :, :3], corners[..., 3:6])
    rows[..., :3] -= 0.7 * np.einsum("pc,tpc,tcv->tpv", weights, heights, corners[..., 3:6])
    rows, merged = np.unique(rows.reshape(-1, 8).round(5).astype("<f4"), axis=0, return_inverse=True)
    indices = merged.reshape(len(corners), -1)[:, cells].astype("<u4")
    y_up = np.array([[0, 0, 1], [-1, 0, 0], [0, 1, 0]])
    rows[:, :3], rows[:, 3:6] = rows[:, :3] @ y_up / 100, rows[:, 3:6] @ y_up / np.linalg.norm(rows[:, 3:6], axis=1, keepdims=True)

    blobs = [rows.tobytes(), indices.tobytes(), (folder / "skin.png").read_bytes()]
    views = [{"buffer": 0, "byteOffset": sum(map(len, blobs[:i])), "byteLength": len(blob)} for i, blob in enumerate(blobs)]
    views[0]["byteStride"] = 32
    floats = [{"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": len(rows), "type": kind} for at, kind in ((0, "VEC3"), (12, "VEC3"), (24, "VEC2"))]
    data = b"".join(blobs) + b"\0" * (-len(blobs[2]) % 4)
    document = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"bufferView": 2, "mimeType": "image/png"}],
        "accessors": floats + [{"bufferView": 1, "componentType": 5125, "count": indices.size, "type": "SCALAR"}],
        "bufferViews": views, "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    path.write_bytes(header + text + struct.pack("<I4s", len(data), b"BIN\0") + data)
    return len(rows)
