"""The whole corpus gives the same bytes whatever the surroundings.

Further arguments are another command to compare with, such as an emulator and a build for it.
"""
import os, shutil, sys

from common import ANIMALS, REPOSITORY, SCRATCH, SHARED, digests, foxconv, judge, need_same

SOURCES = [animal["path"] for animal in ANIMALS.values()] + [SHARED / "fox/fox-anatomy.zip"]
PLANTED = (REPOSITORY / "pipelines/fox-anatomy-planted.toml").read_bytes()
WITHOUT_FMA = "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX"


def run(case, jobs="2", sources=SOURCES, line_end=b"\n", variables={}, **options):
    folder = SCRATCH / case
    folder.mkdir(exist_ok=True)
    (folder / "planted.toml").write_bytes(PLANTED.replace(b"\n", line_end))
    options |= {"cwd": folder, "env": os.environ | variables}
    foxconv("batch", *sources[:-1], "-j", jobs, **options)
    foxconv(sources[-1], "--name", "stand_in", "-j", jobs, **options)
    foxconv(sources[-1], "--pipeline", "planted.toml", "--name", "planted", "--preview", "-j", jobs, **options)
    return digests(folder / "out")


def moved(case):
    copy = SCRATCH / "another földer"
    for part in ("corpus/animals", "fox"):
        shutil.copytree(SHARED / part, copy / part, dirs_exist_ok=True)
    return run(case, sources=[os.path.relpath(copy / source.relative_to(SHARED), SCRATCH / case) for source in SOURCES])


CASES = {
    "one thread": lambda case: run(case, jobs="1"),
    "eight threads": lambda case: run(case, jobs="8"),
    "another folder": moved,
    "locale and time zone": lambda case: run(case, variables={"LC_ALL": "tr_TR.UTF-8", "TZ": "Pacific/Kiritimati"}),
    "CRLF": lambda case: run(case, line_end=b"\r\n"),
    "no FMA": lambda case: run(case, variables={"GLIBC_TUNABLES": WITHOUT_FMA}),
}
if sys.argv[2:]:
    CASES = {"the other build": lambda case: run(case, program=sys.argv[2:])}
expected = run("plain")
judge(list(CASES), lambda case: need_same(expected, CASES[case](case)))
