// The Clips tab: which of the download's takes each clip plays.

const takeLabel = (take) => (typeof take === "string" ? take : `Take ${take + 1}`);

function playClip(name) {
  const clip = viewer.animal.clips.find((one) => one.name === name);
  if (clip) viewer.player.choose(clip);
  viewer.redraw();
}

/** Its value is a list of takes, and an empty one has foxconv make the clip. */
function clipField({ name, takes, file: lender }) {
  const choices = contents.takes.map((take) => [takeLabel(take), [take]]);
  if (contents.makeable.includes(name) || takes.length === 0) choices.unshift(["Made by foxconv", []]);
  const isListed = !lender && choices.some(([, value]) => JSON.stringify(value) === JSON.stringify(takes));
  const present = lender ? `Borrowed from ${lender}` : takes.map(takeLabel).join(" and ");
  const control = menu(isListed ? choices : [[present, undefined], ...choices]);
  control.disabled = control.length === 1 && file.own(["clip", name]) === undefined;
  // The whole clip is replaced, since its start, its end and its stride were those of the old take.
  const editsFor = (chosen) => [set(["clip", name], chosen && { name, ...(chosen.length ? { takes: chosen } : {}) })];
  const field = new Field(file, name, ["clip", name], control, { editsFor });
  control.addEventListener("focus", () => viewer.player.clip.name === name || playClip(name));
  field.reset.disabled = file.own(field.path) === undefined;
  CONTROLS[control.type].show(control, isListed ? takes : undefined);
  return field.node;
}

function clipsTab() {
  return () => {
    if (!contents) return;
    const advice = contents.takes.length ? "A take is an animation in the download. Choose which one each clip plays." : "The download has no animations, so foxconv makes every clip.";
    setText("clips-advice", advice);
    refill("clip-fields", contents.settled.clip.map(clipField));
  };
}

