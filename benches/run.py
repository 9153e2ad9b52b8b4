#!/usr/bin/env python3
"""Times foxconv side by side with its peers and with itself, and prints the tables of docs/benchmarks.md.

Usage: run.py FOXCONV SHARED [PART...]
SHARED is the folder with the corpus and the yardsticks. It needs hyperfine, GNU time, gltfpack, Blender with numpy, and numpy and Pillow.
"""
import json, math, shlex, shutil, statistics, subprocess, sys, tempfile, zipfile
from pathlib import Path

sys.dont_write_bytecode = True
FOXCONV, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.append(str(SHARED / "tools"))
from bare import stripped  # noqa: E402
from dense import reset_uvs, subdivided, unshared, write_glb, write_obj  # noqa: E402

scratch = tempfile.TemporaryDirectory()
HERE = Path(scratch.name)
OUT, FOX = HERE / "out", SHARED / "fox/fox-anatomy.zip"
ANIMALS = {a["name"]: SHARED / "corpus" / a["entry"] for a in json.loads((SHARED / "corpus/animals.json").read_text("utf-8"))}
zipfile.ZipFile(SHARED / "fox/expected.zip").extractall(HERE / "expected")
YARDSTICK = [sys.executable, SHARED / "tools/yardstick.py", FOX, next((HERE / "expected").rglob("fox.skan")).parent]


def seconds(*commands, rounds=10, cold=True):
    """Each command's median. They take turns, so that a machine that drifts slows them alike.

    A cold run starts with no output folder.
    """
    prepare = ["--prepare", f"rm -rf {OUT}"] if cold else []
    timing = ["hyperfine", "-N", "--runs", "1", *prepare, "--export-json", HERE / "times.json"]

    def one_round():
        subprocess.run([*timing, *(shlex.join(map(str, command)) for command in commands)], check=True, capture_output=True)
        return [result["median"] for result in json.loads((HERE / "times.json").read_text())["results"]]

    one_round()  # Fills the file cache.
    return [statistics.median(times) for times in zip(*(one_round() for _ in range(rounds)))]


def mebibytes(command):
    shutil.rmtree(OUT, ignore_errors=True)
    subprocess.run(["time", "-o", HERE / "peak", "-f", "%M", *command], check=True, capture_output=True)
    return int((HERE / "peak").read_text()) / 1024


def convert(*arguments):
    return [FOXCONV, *arguments, "-o", OUT]


def row(what: str, ours: float, other: float, ratio: float, unit: str = "s", target: tuple[float, float] | None = None) -> None:
    """`target` is the least and the most that the ratio should be."""
    digits = 3 if unit == "s" else 0
    verdict = ""
    if target:
        least, most = target
        verdict = (f"At least {least}" if least else f"At most {most}") + ("" if least <= ratio <= most else ": missed")
    print(f"| {what} | {ours:.{digits}f} {unit} | {other:.{digits}f} {unit} | {ratio:.2f} | {verdict} |", flush=True)


def at_least(ratio: float) -> tuple[float, float]:
    return ratio, math.inf


def at_most(ratio: float) -> tuple[float, float]:
    return 0, ratio


def fox():
    ours, yardstick = seconds(convert(FOX), YARDSTICK, rounds=40)
    row("The fox; the yardstick", ours, yardstick, yardstick / ours, target=at_least(18))
    print(f"The fox peaks at {max(mebibytes(convert(FOX)) for _ in range(5)):.0f} MiB.")
    sheet, yardstick = seconds([FOXCONV, "preview", OUT, "-o", HERE / "sheet.png"], YARDSTICK, rounds=5, cold=False)
    row("Its contact sheet; the yardstick", sheet, yardstick, yardstick / sheet, target=at_least(2))


def blender():
    for name in ("khronos_fox", "quaternius_wolf", "m2m_horse"):
        peer = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", SHARED / "tools/blender_bake.py", "--", ANIMALS[name], OUT]
        ours, theirs = seconds(convert(ANIMALS[name]), peer, rounds=15)
        row(f"{name}; Blender", ours, theirs, theirs / ours, target=at_least(15))


def corpus():
    yardstick, *times = seconds(YARDSTICK, *map(convert, ANIMALS.values()), rounds=3)
    for (name, path), ours in zip(ANIMALS.items(), times):
        row(f"{name} ({mebibytes(convert(path)):.0f} MiB); the yardstick", ours, yardstick, yardstick / ours, target=at_least(1))


def batch():
    command = ["batch", *ANIMALS.values(), "-j"]
    # Its folder is never cleared, so after the first round it finds nothing to do.
    rerun = [FOXCONV, *command, "2", "-o", HERE / "kept"]
    one, two, again = seconds(convert(*command, "1"), convert(*command, "2"), rerun, rounds=5)
    row("The corpus at `-j 2`; at `-j 1`", two, one, one / two, target=at_least(1.7))
    row("An unchanged rerun; a cold run", again, two, two / again, target=at_least(10))


def painting() -> None:
    """Each corpus animal that has no colours, and six that are stripped of theirs, against itself in one flat colour."""
    flat = HERE / "flat.toml"
    flat.write_text('[materials."*"]\ncolour = [120, 90, 60]\n')
    listed = [animal for name in ("animals", "wild", "hard") for animal in json.loads((SHARED / f"corpus/{name}.json").read_bytes())]
    models = {animal["name"]: SHARED / "corpus" / animal["entry"] for animal in listed}
    for name in ("deer_idle", "wolf_manoel", "m2m_horse", "bear_nyi", "rabbit_wildmesh", "crow"):
        models[f"{name}, stripped"] = stripped(models[name], HERE / name)
    for name, model in models.items():
        painted = convert(model)
        shutil.rmtree(OUT, ignore_errors=True)
        if "was painted" in subprocess.run(painted, check=True, capture_output=True, text=True).stderr:
            ours, plain = seconds(painted, [*painted, "--pipeline", flat], rounds=31)
            row(f"{name}, painted; in one colour", ours, plain, ours / plain, target=at_most(1.25))


def costs(what, large, small, rounds, most=(None, None)):
    """`most` is the target for the ratio of times, and that for the ratio of memory."""
    measures = ((seconds(large, small, rounds=rounds), "s"), (map(mebibytes, (large, small)), "MiB"))
    for ((more, less), unit), limit in zip(measures, most):
        row(what, more, less, more / less, unit, limit and at_most(limit))


def herd():
    for copy in range(10):
        for name, path in ANIMALS.items():
            (HERE / f"{name}-{copy}.toml").write_text(f"source.file = '{path}'")
    costs("240 animals; 24", *(convert("batch", HERE / pattern, "-j", "2") for pattern in ("*.toml", "*-0.toml")), rounds=2, most=(11, 1.5))


def statue(vertices):
    subprocess.run([FOXCONV, FOX, "-o", HERE / "fox"], check=True, capture_output=True)
    return subdivided(HERE / "fox", vertices)


def dense():
    fewer, more = statue(50_000), statue(500_000)
    small, large = write_glb(fewer, HERE / "fewer.glb"), write_glb(more, HERE / "more.glb")
    gltfpack = ["gltfpack", "-i", large, "-o", HERE / "packed.glb", "-si", "0.005"]
    costs(f"{len(more.rows):,} vertices; gltfpack", convert(large), gltfpack, rounds=10, most=(1, 2))
    costs(f"{len(more.rows):,} vertices; {len(fewer.rows):,}", convert(large), convert(small), rounds=5, most=(12, 12))


def awkward():
    whole = statue(73_000)
    reset, plain = write_glb(reset_uvs(whole), HERE / "reset.glb"), write_glb(unshared(whole), HERE / "plain.glb")
    costs(f"{len(whole.triangles):,} faces, each mapped to the whole texture; as painted", convert(reset), convert(plain), rounds=3)
    scattered, single = (write_obj(whole, HERE / f"groups{groups}.obj", groups) for groups in (300, 1))
    costs("300 scattered OBJ groups; one", convert(scattered), convert(single), rounds=3)


PARTS = {part.__name__: part for part in (fox, blender, corpus, painting, batch, herd, dense, awkward)}
for name in sys.argv[3:] or PARTS:
    PARTS[name]()
    shutil.rmtree(OUT, ignore_errors=True)
