"""corpus.py's conformance stage. A file on which its oracle departs from glTF 2.0 is judged by a corrected one.

three.js reports vertices that no index refers to, although only indexed ones are drawn. It also uses byte-sized
quaternions as they are, which scales the model, although a rotation is a unit quaternion.
"""
import subprocess, sys

from common import FOXCONV, SCRATCH, SHARED, judge, need
import corpus, payload

MISJUDGED = [
    "Accessor_Sparse/Accessor_Sparse_03", "Accessor_SparseType/Accessor_SparseType_05", "Node_Attribute/Node_Attribute_02",
    "Node_NegativeScale/Node_NegativeScale_03", "Node_NegativeScale/Node_NegativeScale_04",
    "Animation_SamplerType/Animation_SamplerType_01",
]
CORRECTIONS = {
    "i < mesh.geometry.attributes.position.count": "i < (mesh.geometry.index ?? mesh.geometry.attributes.position).count",
    "mesh.getVertexPosition(i,": "mesh.getVertexPosition(mesh.geometry.index?.getX(i) ?? i,",
    "gltf.scene.updateMatrixWorld": "gltf.scene.traverse((node) => node.quaternion.normalize()); gltf.scene.updateMatrixWorld",
}
CASES = {f"asset-generator-{name.replace('/', '-')}.gltf": SHARED / f"corpus/conformance/asset-generator/{name}.gltf" for name in MISJUDGED}

stage = subprocess.run([sys.executable, corpus.__file__, FOXCONV, "conformance", SCRATCH], stdout=subprocess.PIPE, text=True)
print(stage.stdout, end="")
*failures, total = stage.stdout.splitlines()
need(total.startswith("conformance: ") and all(line.split(":")[0] in CASES for line in failures), "the stage failed")

oracle = (SHARED / "tools/three_poses.mjs").read_text()
for wrong, right in CORRECTIONS.items():
    need(wrong in oracle, "the oracle has changed")
    oracle = oracle.replace(wrong, right)
(SCRATCH / "three_poses.mjs").write_text(oracle)
# It looks for the oracle beside itself.
payload.__file__ = str(SCRATCH / "payload.py")
judge(list(CASES), lambda case: corpus.conformance(FOXCONV, CASES[case], SCRATCH / case, None))
