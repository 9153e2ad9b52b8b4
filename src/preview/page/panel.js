// Fills in the words and figures. Text from the payload only ever becomes text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const faint = (text, title = "") => element("span", { className: "faint", title }, text);
const figure = (number, digits = 0) => (number ?? 0).toLocaleString("en", { maximumFractionDigits: digits });

/** Fills a section of the panel, or hides it when there is nothing to say. */
function fillSection(id, children) {
  byId(id).append(...children);
  byId(id).closest("section").hidden = children.length === 0;
}

/** What the build record says of a clip. The record is optional, and a clip may be called `constructor`. */
const recordOf = ({ record }, { name }) => (record && Object.hasOwn(record.clips, name) ? record.clips[name] : null);

function clipRow(animal, clip) {
  const record = recordOf(animal, clip);
  return element(
    "label",
    {},
    element("input", { type: "radio", name: "clip", value: clip.name }),
    element("span", {}, clip.name),
    faint(`${clip.seconds.toFixed(2)} s ${clip.looping ? "loop" : "once"}`),
    record
      ? faint(`±${figure(record.error_cm, 2)} cm`, "The farthest that playback strays from the true motion")
      : faint(`${clip.frames} frames`),
  );
}

function clipFacts(animal, clip) {
  const record = recordOf(animal, clip);
  const facts = [`${clip.frames} frames${record ? (record.takes ? ", from the source" : ", made by foxconv") : ""}.`];
  if (clip.stride) facts.push(`Stride ${figure(clip.stride)} cm, at ${figure(clip.stride / clip.seconds / 100, 2)} m/s.`);
  if (record?.pipeline_stride) facts.push(`In a pipeline that is stride = ${record.pipeline_stride}.`);
  if (record?.slide !== undefined) facts.push(`A planted paw slides ${figure(100 * record.slide)}% of a stride.`);
  if (record?.adapt === 0) facts.push("Fitting it to the ground would spoil it, so scripts pass adapt = 0.");
  return facts.join(" ");
}

function budgetRow({ label, used, limit, is_bytes }) {
  const [size, suffix] = !is_bytes ? [1, ""] : limit >= 2 ** 20 ? [2 ** 20, " MiB"] : [2 ** 10, " KiB"];
  const meter = element("meter", { max: limit, high: 0.9 * limit, optimum: 0, value: used });
  return element("label", {}, label, faint(`${figure(used / size, 1)} of ${figure(limit / size)}${suffix}`), meter);
}

function fillPanel(animal) {
  const { name, record, ground, aim } = animal;
  const [length, , height] = animal.bounds.size;
  const item = (...children) => element("li", {}, ...children);
  document.title = `${name} · foxconv preview`;
  byId("name").textContent = name;
  const heightKey = record?.height_cm ? ` (height = ${record.height_cm})` : "";
  byId("size").textContent = `${figure(length)} cm long, ${figure(height)} cm tall${heightKey}, on 10 cm squares`;
  fillSection("clips", animal.clips.map((clip) => clipRow(animal, clip)));
  fillSection("budgets", animal.budgets.map(budgetRow));
  fillSection("warnings", [
    ...animal.blemishes.map((blemish) => item(blemish)),
    ...(record?.warnings ?? []).map(({ message, key }) => item(`${message} `, faint(`[${key}]`, "The pipeline key"))),
  ]);
  fillSection("notes", (record?.notes ?? []).map((note) => item(note)));
  fillSection("credits", animal.credits ? [animal.credits.trim()] : []);

  byId("snow").max = animal.coats.length;
  byId("snow-section").hidden = animal.coats.length === 0;
  document.querySelector("[data-view=eyes]").hidden = !aim;
  for (const toggle of document.querySelectorAll("[data-needs]")) {
    toggle.disabled = !animal[toggle.dataset.needs];
    toggle.checked &&= !toggle.disabled;
  }
  const key = (leg) => element("span", {}, element("i", { style: `background: ${leg.colour}` }), leg.name);
  const absent = [!ground && "no ground rig", !aim && "no aim rig"].filter(Boolean).join(" and ");
  if (ground) byId("legend").append(...LEGS.map(key));
  if (absent) byId("legend").append(element("div", {}, `This animal has ${absent}.`));
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Brings the controls in line with what is being shown. */
function updatePanel(animal, { clip, phase, playing, ended }, coat) {
  const clock = `${(phase * clip.seconds).toFixed(2)} s`;
  byId("clips").children[clip.index].firstChild.checked = true;
  byId("time").value = phase;
  byId("time").ariaValueText = clock;
  setText("clock", clock);
  setText("play", ended ? "Replay" : playing ? "Pause" : "Play");
  setText("clip-facts", clipFacts(animal, clip));
  setText("coat", coat ? `coat ${coat} of ${animal.coats.length}` : "none");
}

