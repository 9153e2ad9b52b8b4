"""The stand-in fox: as prepare_fox.py makes it, from an awkward file, with generated clips, and with no pipeline."""
import subprocess, sys, zipfile

from common import REPOSITORY, SCRATCH, SHARED, convert, judge, need
import corpus, payload

FOX = SHARED / "fox/fox-anatomy.zip"


def as_the_script():
    zipfile.ZipFile(SHARED / "fox/expected.zip").extractall(SCRATCH / "expected")
    ours, expected = convert(FOX, "fox"), next((SCRATCH / "expected").rglob("fox.skan")).parent
    png_bytes = [sum(path.stat().st_size for path in folder.glob("*.png")) for folder in (ours, expected)]
    need(png_bytes[0] <= 1.05 * png_bytes[1], f"the PNGs take {png_bytes[0]} bytes against {png_bytes[1]}")
    return f"{payload.compare(ours, expected)}; PNGs {png_bytes[0] / png_bytes[1]:.3f} times the size"


def awkward():
    maker = REPOSITORY / "fixtures/make_stand_in.py"
    subprocess.run([sys.executable, maker, SCRATCH / "awkward.zip", "--awkward", "--seed", "3"], check=True, stdout=subprocess.DEVNULL)
    made = payload.check(convert(SCRATCH / "awkward.zip", "awkward"))
    need(made.name == "fox" and made.ground and made.aim, "the built-in pipeline did not give a whole fox")


def planted():
    corpus.judge_walking(convert(FOX, "planted", "--pipeline", REPOSITORY / "pipelines/fox-anatomy-planted.toml"))


def guessed():
    folder = convert(FOX, "guessed", "--no-pipeline")
    corpus.judge_walking(folder)
    made = payload.load(folder)
    need(made.aim, "no eyes")
    need(made.build["source_to_payload"][0] > 0, "it faces backward")
    need(any("never seen" in warning["message"] for warning in made.build["warnings"]), "the anatomy was kept")


judge(["as_the_script", "awkward", "planted", "guessed"], lambda case: globals()[case]())
