"""What the corpus checks share. Each is run as `CHECK.py FOXCONV`, and exits 1 on a fault."""
import hashlib, json, os, subprocess, sys, tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("FOXCONV_SHARED", REPOSITORY.parent / "shared")).resolve()
sys.path.append(str(SHARED / "tools"))
import corpus, lifelike, looks, payload  # noqa: E402, F401
from payload import Fault, need  # noqa: E402

FOXCONV = str(Path(sys.argv[1]).resolve())
ANIMALS, WILD = (
    {a["name"]: a | {"path": SHARED / "corpus" / a["entry"]} for a in json.loads((SHARED / "corpus" / manifest).read_text("utf-8"))}
    for manifest in ("animals.json", "wild.json")
)
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(os.environ.get("FOXCONV_KEEP", _scratch.name))


def foxconv(*arguments, program=(FOXCONV,), **options):
    result = subprocess.run([*program, *arguments], capture_output=True, text=True, **options)
    need(result.returncode == 0, f"exit {result.returncode}: {result.stderr.strip()[-300:]}")


def convert(source, folder, *arguments):
    foxconv(source, "--force", "--output", SCRATCH / folder, *arguments)
    return SCRATCH / folder


def digests(folder):
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.rglob("*") if path.is_file()}


def need_same(first, second):
    differing = sorted(name for name in first.keys() | second.keys() if first.get(name) != second.get(name))
    need(first and not differing, f"these differ: {', '.join(differing[:6])}")


def need_walking(folder, forward):
    """`forward` is the way that the source faces."""
    faced = np.reshape(payload.load(folder).build["source_to_payload"], (4, 4))[:3, :3] @ forward
    need(faced[0] > 0.85 * np.linalg.norm(faced), "does not face +X")
    corpus.judge_walking(folder)


def judge(cases, check):
    """Calls `check` on each case and prints what it returns."""

    def attempt(case):
        try:
            return True, check(case)
        except Fault as fault:
            return False, f"FAULT: {fault}"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(attempt, cases))
    for case, (_, remark) in zip(cases, results):
        if remark:
            print(f"{case}: {remark}")
    passed = sum(passed for passed, _ in results)
    print(f"{Path(sys.argv[0]).stem}: {passed} passed, {len(results) - passed} failed")
    sys.exit(not 0 < passed == len(results))
