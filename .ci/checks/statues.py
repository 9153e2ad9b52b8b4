"""Quadrupeds from outside the corpus walk, as bare statues. `.ci/run` leaves this out for the size of its download.

Usage: statues.py FOXCONV PUBLIC_ZIP
PUBLIC_ZIP is `public.zip` in Debian's `0ad-data` 0.0.26: Wildfire Games' models, under CC BY-SA 3.0.
"""
import struct, sys, zipfile

import numpy as np

from common import SCRATCH, convert, judge, need, need_walking

MESHES = """Croc animal_boar animal_lion animal_lioness auroch_a bear bear_polar bull_a camel cattle_female_a deer_mesh donkey
elephant_african_baby elephant_african_bush elephant_asian_male fauna_hippopotamus fox giraffe_adult goat horse
horse_marwari mastiff muskox pig rabbit_01 rhino sanga_cattle_a sheep tiger wildebeest_adult wolf wolfhound zebra zebu""".split()
# Model-labelled, from pictures. The others face +Z.
FACE_BACKWARD = {"sheep"}
ARCHIVE = zipfile.ZipFile(sys.argv[2])


def statue(name):
    """A PMD file's bind pose as an OBJ. PMD is left-handed, so Z and the winding are reversed."""
    data = ARCHIVE.read(f"art/meshes/skeletal/{name}.dae.cached.pmd")
    version, _, count, uv_sets = struct.unpack_from("<4I", data, 4)
    need(version == 4, f"PMD version {version}")
    # A position, a normal, the UVs, four bone numbers in one word, and four weights.
    vertices = np.frombuffer(data, "<f4", count * (11 + 2 * uv_sets), 20).reshape(count, -1)
    (faces,) = struct.unpack_from("<I", data, 20 + vertices.nbytes)
    triangles = np.frombuffer(data, "<u2", 3 * faces, 24 + vertices.nbytes).reshape(-1, 3)
    lines = [f"v {x} {y} {-z}" for x, y, z in vertices[:, :3]] + [f"f {c} {b} {a}" for a, b, c in triangles + 1]
    (SCRATCH / f"{name}.obj").write_text("\n".join(lines))
    return SCRATCH / f"{name}.obj"


def check(name):
    need_walking(convert(statue(name), name), [0, 0, -1 if name in FACE_BACKWARD else 1])


judge(MESHES, check)
