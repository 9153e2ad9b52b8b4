// Fills in the words and figures. Text from the payload only ever becomes text nodes.

/** A paw that slides this many strides catches the eye. */
const NOTICEABLE_SLIDE = 0.15;

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const faint = (text) => element("span", { className: "faint" }, text);
const figure = (number, digits = 0) => (number ?? 0).toLocaleString("en", { maximumFractionDigits: digits });
/** A message as nodes, with what stands between backticks as code. */
const prose = (text) => text.split("`").map((piece, i) => (i % 2 ? element("code", {}, piece) : piece));
const slides = ({ record }) => record?.slide >= NOTICEABLE_SLIDE;
const slideOf = ({ record }) => `${figure(100 * record.slide)}%`;

/** What each element was last told to say, so that an unchanged one keeps the user's selection. */
const said = new Map();

function setText(id, text) {
  if (said.get(id) !== text) byId(id).replaceChildren(...prose(text));
  said.set(id, text);
}

/** Fills a section of the panel, or hides it when there is nothing to say. */
function fillSection(id, children) {
  byId(id).append(...children);
  byId(id).closest("section").hidden = children.length === 0;
}

function copyOnClick(button, source) {
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(source);
    button.textContent = await navigator.clipboard.writeText(`${source.textContent}\n`).then(() => "Copied", () => "Press Ctrl+C");
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

function clipChip(clip) {
  const badge = slides(clip) ? [element("span", { className: "badge failed" }, `slides ${slideOf(clip)}`)] : [];
  return element("label", {}, element("input", { type: "radio", name: "clip", value: clip.name }), clip.name, ...badge);
}

function clipFacts(clip) {
  const { record, stride, seconds } = clip;
  if (clip.isRest) return "The shape that the skeleton was fitted to. The game never shows it.";
  const origin = record ? (record.takes ? " From the download." : " Made by foxconv.") : "";
  const facts = [`${seconds.toFixed(2)} s, ${clip.looping ? "looped" : "played once"}, in ${clip.frames} frames.${origin}`];
  if (record) facts.push(`Having so few frames puts it at most ${figure(record.error_cm, 2)} cm out.`);
  if (stride) facts.push(`A stride is ${figure(stride)} cm, which makes ${figure(stride / seconds / 100, 2)} m/s.`);
  if (record?.slide !== undefined) facts.push(`A paw on the ground slides ${slideOf(clip)} of a stride.`);
  if (slides(clip)) facts.push("To cure that, correct its `stride_cm`, or leave only `name` in its `[[clip]]` to have foxconv make it.");
  if (record?.adapt === 0) facts.push("The game must not bend its legs, so scripts pass `adapt = 0`.");
  return facts.join(" ");
}

/** What the picture cannot say for itself. */
function caption({ clip, terrain }, show) {
  if (terrain.isUpClose) return clip.adapts ? "Legs as the game bends them up close" : "The game leaves this clip’s legs as they are";
  if (!slides(clip)) return "";
  return `From afar, paws slide ${slideOf(clip)} of a stride${show.prints ? ": the red smears" : ""}`;
}

function warningItem(message, { advice, lines } = {}) {
  const item = element("li", {}, element("p", {}, ...prose(message)));
  if (advice) item.append(element("p", { className: "faint" }, ...prose(advice)));
  if (lines) {
    const [code, button] = [element("pre", {}, lines), element("button", {}, "Copy")];
    copyOnClick(button, code);
    item.append(element("div", { className: "paste" }, code, button));
  }
  return item;
}

function fillWarnings({ name, blemishes, record, cures }) {
  const items = [
    ...blemishes.map((blemish) => warningItem(blemish, { advice: "Convert the animal again." })),
    ...cures.map((cure, i) => warningItem(record.warnings[i].message, cure)),
  ];
  byId("warnings").append(...items);
  byId("warning-count").append(items.length);
  byId("warning-count").classList.add(items.length ? "warned" : "ready");
  byId("no-warnings").hidden = items.length > 0;
  byId("init-command").textContent = `foxconv init DOWNLOAD -o ${name}.toml`;
  tabInput(items.length ? "warnings" : "look").checked = true;
}

const tabInput = (tab) => byId("tabs").querySelector(`[value=${tab}]`);
const currentTab = () => byId("tabs").querySelector(":checked").value;

function budgetRow({ label, used, limit, is_bytes }) {
  const [size, suffix] = !is_bytes ? [1, ""] : limit >= 2 ** 20 ? [2 ** 20, " MiB"] : [2 ** 10, " KiB"];
  const meter = element("meter", { max: limit, high: 0.9 * limit, optimum: 0, value: used });
  return element("label", {}, label, faint(`${figure(used / size, 1)} of ${figure(limit / size)}${suffix}`), meter);
}

function fillPanel(animal) {
  const { name, record, ground, aim } = animal;
  const [length, , height] = animal.bounds.size;
  document.title = `${name} · foxconv preview`;
  byId("name").textContent = name;
  const { index } = document.body.dataset;
  if (index) Object.assign(byId("back"), { href: index, hidden: false });
  const heightKey = record?.height_cm ? ` (height = ${record.height_cm})` : "";
  byId("size").textContent = `${figure(length)} cm long, ${figure(height)} cm tall${heightKey}`;
  byId("clips").append(...animal.clips.map(clipChip));
  fillWarnings(animal);
  fillSection("budgets", animal.budgets.map(budgetRow));
  fillSection("notes", (record?.notes ?? []).map((note) => element("li", {}, ...prose(note))));
  fillSection("credits", animal.credits ? [animal.credits.trim()] : []);

  byId("snow").max = animal.coats.length;
  byId("snow-row").hidden = animal.coats.length === 0;
  document.querySelector("[data-view=eyes]").hidden = !aim;
  for (const toggle of document.querySelectorAll("[data-needs]")) {
    toggle.disabled = !animal[toggle.dataset.needs];
    toggle.checked &&= !toggle.disabled;
  }
  const key = (leg) => element("span", {}, element("i", { style: `background: ${leg.colour}` }), leg.name);
  if (ground) byId("legend").append(...LEGS.map(key));
  else byId("legend").append(element("div", {}, "The game bends no legs and leaves no pawprints for this animal: it has no ground rig."));
  if (!aim) byId("legend").append(element("div", {}, "Its eyes cannot turn: it has no eye rig."));
}

/** What the switches and sliders ask for. */
function wishes() {
  const show = { coat: byId("snow").valueAsNumber, isEditing: currentTab() === "joints" };
  for (const toggle of document.querySelectorAll("[type=checkbox]")) show[toggle.id] = toggle.checked;
  show.bones ||= show.isEditing && !byId("bones").disabled;
  return show;
}

/** Brings the controls in line with what is being shown. */
function updatePanel(animal, player, show) {
  const { clip, phase, running, ended, frame } = player;
  const chip = byId("clips").children[clip.index];
  if (said.get("clip-name") !== clip.name) chip.scrollIntoView({ block: "nearest", inline: "nearest" });
  chip.firstChild.checked = true;
  byId("time").value = phase;
  byId("time").ariaValueText = `Frame ${frame}`;
  setText("frame", `Frame ${frame} of ${clip.frames}`);
  setText("clock", `${(phase * clip.seconds).toFixed(2)} s`);
  setText("play", ended ? "Replay" : running ? "Pause" : "Play");
  setText("clip-name", clip.name);
  setText("clip-facts", clipFacts(clip));
  setText("caption", caption(player, show));
  setText("coat", show.coat ? `${show.coat} of ${animal.coats.length}` : "none");
  setText("degrees", byId("slope").valueAsNumber ? `${byId("slope").value}°` : "level");
  for (const panel of document.querySelectorAll("[data-tab]")) panel.hidden = panel.dataset.tab !== currentTab();
}

