#!/usr/bin/env python3
"""Times foxconv side by side with its peers and with itself, and prints the tables of docs/benchmarks.md.

Usage: run.py FOXCONV SHARED [PART...]
SHARED is the folder with the corpus and the yardsticks. It needs hyperfine, GNU time, gltfpack, Blender with numpy, and numpy and Pillow.
"""
import json, shlex, shutil, statistics, subprocess, sys, tempfile, zipfile
from pathlib import Path

sys.dont_write_bytecode = True
FOXCONV, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.append(str(SHARED / "tools"))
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


def row(what, ours, other, ratio, unit="s"):
    digits = 3 if unit == "s" else 0
    print(f"| {what} | {ours:.{digits}f} {unit} | {other:.{digits}f} {unit} | {ratio:.2f} |", flush=True)


def fox():
    ours, yardstick = seconds(convert(FOX), YARDSTICK, rounds=40)
    row("The fox; the yardstick", ours, yardstick, yardstick / ours)
    print(f"The fox peaks at {max(mebibytes(convert(FOX)) for _ in range(5)):.0f} MiB.")
    sheet, yardstick = seconds([FOXCONV, "preview", OUT, "-o", HERE / "sheet.png"], YARDSTICK, rounds=5, cold=False)
    row("Its contact sheet; the yardstick", sheet, yardstick, yardstick / sheet)


def blender():
    for name in ("khronos_fox", "quaternius_wolf", "m2m_horse"):
        peer = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", SHARED / "tools/blender_bake.py", "--", ANIMALS[name], OUT]
        ours, theirs = seconds(convert(ANIMALS[name]), peer, rounds=15)
        row(f"{name}; Blender", ours, theirs, theirs / ours)


def corpus():
    yardstick, *times = seconds(YARDSTICK, *map(convert, ANIMALS.values()), rounds=3)
    for (name, path), ours in zip(ANIMALS.items(), times):
        row(f"{name} ({mebibytes(convert(path)):.0f} MiB); the yardstick", ours, yardstick, yardstick / ours)


def batch():
    command = ["batch", *ANIMALS.values(), "-j"]
    # Its folder is never cleared, so after the first round it finds nothing to do.
    rerun = [FOXCONV, *command, "2", "-o", HERE / "kept"]
    one, two, again = seconds(convert(*command, "1"), convert(*command, "2"), rerun, rounds=5)
    row("The corpus at `-j 2`; at `-j 1`", two, one, one / two)
    row("An unchanged rerun; a cold run", again, two, two / again)


def costs(what, large, small, rounds):
    for (more, less), unit in ((seconds(large, small, rounds=rounds), "s"), (map(mebibytes, (large, small)), "MiB")):
        row(what, more, less, more / less, unit)


def herd():
    for copy in range(10):
        for name, path in ANIMALS.items():
            (HERE / f"{name}-{copy}.toml").write_text(f"source.file = '{path}'")
    costs("240 animals; 24", *(convert("batch", HERE / pattern, "-j", "2") for pattern in ("*.toml", "*-0.toml")), rounds=2)


def statue(vertices):
    subprocess.run([FOXCONV, FOX, "-o", HERE / "fox"], check=True, capture_output=True)
    return subdivided(HERE / "fox", vertices)


def dense():
    fewer, more = statue(50_000), statue(500_000)
    small, large = write_glb(fewer, HERE / "fewer.glb"), write_glb(more, HERE / "more.glb")
    gltfpack = ["gltfpack", "-i", large, "-o", HERE / "packed.glb", "-si", "0.005"]
    costs(f"{len(more.rows):,} vertices; gltfpack", convert(large), gltfpack, rounds=10)
    costs(f"{len(more.rows):,} vertices; {len(fewer.rows):,}", convert(large), convert(small), rounds=5)


def awkward():
    whole = statue(73_000)
    reset, plain = write_glb(reset_uvs(whole), HERE / "reset.glb"), write_glb(unshared(whole), HERE / "plain.glb")
    costs(f"{len(whole.triangles):,} faces, each mapped to the whole texture; as painted", convert(reset), convert(plain), rounds=3)
    scattered, single = (write_obj(whole, HERE / f"groups{groups}.obj", groups) for groups in (300, 1))
    costs("300 scattered OBJ groups; one", convert(scattered), convert(single), rounds=3)


PARTS = {part.__name__: part for part in (fox, blender, corpus, batch, herd, dense, awkward)}
for name in sys.argv[3:] or PARTS:
    PARTS[name]()
    shutil.rmtree(OUT, ignore_errors=True)
