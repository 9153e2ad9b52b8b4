"""The joints found in a statue lie near those that an artist gave the same shape."""
import struct

import numpy as np

from common import ANIMALS, convert, judge, need
import corpus, payload

# Hip, knee and paw, as the game has them: its knee is the joint halfway down that bends the leg's way.
BONES = {"Front": ["Front_Leg_Upper", "Front_Leg_Lower", "Front_Leg_Foot"], "Back": ["Back_Leg_Upper", "Back_Leg_Ankle", "Back_Leg_Foot_1"]}


def bind_positions(path):
    document, data = corpus.gltf_json(path), path.read_bytes()
    skin = document["skins"][0]
    accessor = document["accessors"][skin["inverseBindMatrices"]]
    start = 28 + struct.unpack("<I", data[12:16])[0] + document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
    matrices = np.frombuffer(data, "<f4", 16 * accessor["count"], start + accessor.get("byteOffset", 0)).reshape(-1, 4, 4)
    return {document["nodes"][joint]["name"]: np.linalg.inv(matrix.T)[:, 3] for joint, matrix in zip(skin["joints"], matrices)}


def check(statue):
    made, artists = payload.check(convert(ANIMALS[statue]["path"], statue)), bind_positions(ANIMALS["m2m_fox"]["path"])
    matrix, misses = np.reshape(made.build["source_to_payload"], (4, 4)), []
    pivots = {bone["name"]: bone["pivot_cm"] for bone in made.authoring["bones"]}
    legs = [("front_l", "Front", "L"), ("front_r", "Front", "R"), ("rear_l", "Back", "L"), ("rear_r", "Back", "R")]
    for (leg, end, side), paw in zip(legs, made.ground["paws"]):
        theirs = [(matrix @ artists[f"{bone}_{side}"])[:3] for bone in BONES[end]]
        misses.append(np.linalg.norm(np.subtract([pivots[leg], pivots[f"{leg}_lower"], paw["rest"]], theirs), axis=1))
    misses = np.array(misses) / np.ptp(made.sections[0].rest[:, 0])
    need(misses.mean() <= 0.04, f"{misses.mean():.1%} of the body's length away")
    return "{:.1%} of the body's length away: hips {:.1%}, knees {:.1%}, paws {:.1%}".format(misses.mean(), *misses.mean(0))


judge(["m2m_fox_static"], check)
