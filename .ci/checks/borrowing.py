"""A borrowed clip meets the limits for an artist's clip, and those of a generated one for thinning and tearing."""

import json

from common import (
    ANIMALS,
    SCRATCH,
    WILD,
    convert,
    judge,
    lifelike,
    looks,
    need,
    payload,
)

LOANS: dict[str, tuple[str, str, str]] = {
    "stag to deer": ("quaternius_stag", "deer_idle", "walk"),
    "stag to reindeer": ("quaternius_stag", "reindeer_study", "walk"),
    "wolf to puma": ("quaternius_wolf", "puma", "gallop"),
}


def check(loan: str) -> str:
    lender, borrower, clip = LOANS[loan]
    source, lent = (json.dumps(str((ANIMALS | WILD)[name]["path"])) for name in (borrower, lender))
    pipeline = SCRATCH / f"{borrower}.toml"
    pipeline.write_text(f'source.file = {source}\n[[clip]]\nname = "{clip}"\nfile = {lent}\n', "utf-8")
    animal = payload.load(convert(pipeline, borrower))
    payload.check(animal.folder)
    need(animal.build["lenders"][0]["clips"] == [clip], "nothing was borrowed")
    harms = [warning for warning in animal.build["warnings"] if f"in `{clip}`" in str(warning)]
    need(not harms, str(harms))
    row = looks.Body(animal).row(clip) | payload.gait(animal.folder)[clip]
    unharmed = {key: limit for key, limit in lifelike.limits(clip, {}).items() if key in ("thin", "tear")}
    limits = lifelike.limits(clip, animal.build["clips"][clip]) | unharmed
    limits.pop("hover")
    figures = ", ".join(f"{key} {row[key]:g}" for key in limits)
    need(all(low <= row[key] <= high for key, (low, high) in limits.items()), figures)
    return figures


judge(list(LOANS), check)
