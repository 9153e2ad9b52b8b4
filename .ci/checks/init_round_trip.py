"""What `init` writes gives the model, rigs and textures of a bare run, also with its commented guesses switched on."""
import re

from common import ANIMALS, SCRATCH, SHARED, convert, digests, foxconv, judge, need, need_same

SOURCES = {name: animal["path"] for name, animal in ANIMALS.items()} | {"stand-in": SHARED / "fox/fox-anatomy.zip"}


def for_the_game(folder):
    return {name: digest for name, digest in digests(folder).items() if not name.endswith(("-build.json", "-credits.txt"))}


def check(name):
    bare, written, pinned = for_the_game(convert(SOURCES[name], name)), SCRATCH / f"{name}.toml", SCRATCH / f"{name}-pinned.toml"
    foxconv("init", SOURCES[name], "--force", "--output", written)
    text, guesses = re.subn("(?m)^# ", "", written.read_text("utf-8"))
    need(guesses, "no guess is commented out")
    pinned.write_text(text, "utf-8")
    for pipeline in (written, pinned):
        need_same(bare, for_the_game(convert(pipeline, f"{pipeline.name}.out")))


judge(list(SOURCES), check)
