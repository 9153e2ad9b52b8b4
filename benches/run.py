#!/usr/bin/env python3
"""Times foxconv side by side with its peers and with itself, and prints the tables of docs/benchmarks.md.

Usage: run.py FOXCONV SHARED [PART...]
SHARED is the folder with the corpus and the yardsticks. It needs hyperfine, GNU time, Blender, numpy and Pillow.
"""
import json, shlex, shutil, subprocess, sys, tempfile, zipfile
from pathlib import Path

sys.dont_write_bytecode = True
FOXCONV, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.append(str(SHARED / "tools"))
from dense import write_dense  # noqa: E402

scratch = tempfile.TemporaryDirectory()
HERE = Path(scratch.name)
OUT, FOX = HERE / "out", SHARED / "fox/fox-anatomy.zip"
ANIMALS = {a["name"]: SHARED / "corpus" / a["entry"] for a in json.loads((SHARED / "corpus/animals.json").read_text("utf-8"))}
zipfile.ZipFile(SHARED / "fox/expected.zip").extractall(HERE / "expected")
YARDSTICK = [sys.executable, SHARED / "tools/yardstick.py", FOX, next((HERE / "expected").rglob("fox.skan")).parent]


def seconds(command, runs=10, cold=True):
    """The median. A cold run starts with no output folder."""
    prepare = ["--prepare", f"rm -rf {OUT}"] if cold else []
    timing = ["hyperfine", "-N", "--warmup", "1", "--runs", str(runs), *prepare, "--export-json", HERE / "times.json"]
    subprocess.run([*timing, shlex.join(map(str, command))], check=True, capture_output=True)
    return json.loads((HERE / "times.json").read_text())["results"][0]["median"]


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
    ours, yardstick = seconds(convert(FOX), 30), seconds(YARDSTICK)
    row("The fox; the yardstick", ours, yardstick, yardstick / ours)
    print(f"The fox peaks at {max(mebibytes(convert(FOX)) for _ in range(5)):.0f} MiB.")
    sheet = seconds([FOXCONV, "preview", OUT, "-o", HERE / "sheet.png"], cold=False)
    row("Its contact sheet; the yardstick", sheet, yardstick, yardstick / sheet)


def blender():
    for name in ("khronos_fox", "quaternius_wolf", "m2m_horse"):
        peer = ["blender", "-b", "--factory-startup", "-P", SHARED / "tools/blender_bake.py", "--", ANIMALS[name], OUT]
        ours, theirs = seconds(convert(ANIMALS[name])), seconds(peer, 5)
        row(f"{name}; Blender", ours, theirs, theirs / ours)


def corpus():
    yardstick = seconds(YARDSTICK, 5)
    for name, path in ANIMALS.items():
        ours = seconds(convert(path), 3)
        row(f"{name} ({mebibytes(convert(path)):.0f} MiB); the yardstick", ours, yardstick, yardstick / ours)


def batch():
    two, one = (seconds(convert("batch", *ANIMALS.values(), "-j", jobs), 5) for jobs in "21")
    row("The corpus at `-j 2`; at `-j 1`", two, one, one / two)
    again = seconds(convert("batch", *ANIMALS.values(), "-j", "2"), cold=False)
    row("An unchanged rerun; a cold run", again, two, two / again)


def costs(what, large, small, runs):
    for measure, unit in ((lambda command: seconds(command, runs), "s"), (mebibytes, "MiB")):
        more, less = measure(large), measure(small)
        row(what, more, less, more / less, unit)


def herd():
    for copy in range(10):
        for name, path in ANIMALS.items():
            (HERE / f"{name}-{copy}.toml").write_text(f"source.file = '{path}'")
    costs("240 animals; 24", *(convert("batch", HERE / pattern, "-j", "2") for pattern in ("*.toml", "*-0.toml")), runs=2)


def dense():
    subprocess.run(convert(FOX, "--force"), check=True, capture_output=True)
    fewer = write_dense(OUT, HERE / "fewer.glb", 50_000)
    more = write_dense(OUT, HERE / "more.glb", 10 * fewer)
    costs(f"{more:,} vertices; {fewer:,}", convert(HERE / "more.glb"), convert(HERE / "fewer.glb"), runs=5)


PARTS = {part.__name__: part for part in (fox, blender, corpus, batch, herd, dense)}
for name in sys.argv[3:] or PARTS:
    PARTS[name]()
    shutil.rmtree(OUT, ignore_errors=True)
