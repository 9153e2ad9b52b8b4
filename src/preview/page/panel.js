// Fills in the words and figures.

/** Why a switch that needs this is greyed. */
const LACKS = {
  ground: "Only for an animal that walks on four legs.",
  aim: "Only for an animal with separate eyeballs.",
  skeleton: "This animal has no skeleton.",
};

const slideOf = ({ record }) => `${figure(100 * record.slide)}%`;

/** Fills a section of the panel, or hides it when there is nothing to say. */
function fillSection(id, children) {
  byId(id).replaceChildren(...children);
  byId(id).closest("section").hidden = children.length === 0;
}

function clipChip(clip) {
  const badge = clip.slides ? [element("span", { className: "badge failed" }, `slides ${slideOf(clip)}`)] : [];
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
  if (clip.slides) facts.push("The Warnings tab has the cure.");
  if (record?.adapt === 0) facts.push("The game must not bend its legs, so scripts pass `adapt = 0`.");
  return facts.join(" ");
}

/** What the picture cannot say for itself. */
function caption({ clip, terrain }, show) {
  if (terrain.isUpClose) return clip.adapts ? "Legs as the game bends them up close" : "The game leaves this clip’s legs as they are";
  if (!clip.slides) return "";
  return `From afar, paws slide ${slideOf(clip)} of a stride${show.prints ? ": the red smears" : ""}`;
}

/** `remedy` is the nodes that say or do something about it. */
const warningItem = (message, remedy, className = "") => element("li", { className }, element("p", {}, ...prose(message)), ...remedy);
const adviceOf = (advice) => element("p", { className: "faint" }, ...prose(advice));

/** `remedies` gives the nodes for each of the record's `warning`s, and for the remark on `sliding`. */
function fillWarnings({ blemishes, record, sliding }, remedies) {
  const items = [
    ...blemishes.map((blemish) => warningItem(blemish, [adviceOf("Convert the animal again.")])),
    ...(record?.warnings ?? []).map((warning, i) => warningItem(warning.message, remedies.warning(warning, i))),
  ];
  byId("warnings").replaceChildren(...items, ...(sliding ? [warningItem(sliding.message, remedies.sliding(), "remark")] : []));
  Object.assign(byId("warning-count"), { textContent: items.length, className: `badge ${items.length ? "warned" : "ready"}` });
  byId("no-warnings").hidden = byId("warnings").children.length > 0;
}

function showNoAnimal(why) {
  Object.assign(byId("status"), { textContent: why, hidden: false });
}

/** Without an error, the section goes. */
function showFailure(error) {
  if (error && byId("failure").hidden) byId("panels").scrollTop = 0;
  byId("failure").hidden = !error;
  setText("failure-text", error ?? "");
}

const tabInput = (tab) => byId("tabs").querySelector(`[value=${tab}]`);
const currentTab = () => byId("tabs").querySelector(":checked").value;

function showTab(tab) {
  tabInput(tab).checked = true;
  for (const panel of document.querySelectorAll("[data-tab]")) panel.hidden = panel.dataset.tab !== tab;
  byId("panels").scrollTop = 0;
}

function budgetRow({ label, used, limit, is_bytes }) {
  const [size, suffix] = !is_bytes ? [1, ""] : limit >= 2 ** 20 ? [2 ** 20, " MiB"] : [2 ** 10, " KiB"];
  const meter = element("meter", { max: limit, high: 0.9 * limit, optimum: 0, value: used });
  return element("label", {}, label, faint(`${figure(used / size, 1)} of ${figure(limit / size)}${suffix}`), meter);
}

function fillSwitches(animal) {
  byId("snow").max = animal.coat_count;
  byId("snow-row").hidden = animal.coat_count === 0;
  document.querySelector("[data-view=eyes]").hidden = !animal.aim;
  for (const toggle of document.querySelectorAll("[data-needs]")) {
    const [isLacking, caption] = [!animal[toggle.dataset.needs], toggle.nextElementSibling];
    if (toggle.disabled !== isLacking) toggle.checked = toggle.defaultChecked && !isLacking;
    toggle.disabled = isLacking;
    caption.dataset.usual ??= caption.textContent;
    caption.textContent = isLacking ? LACKS[toggle.dataset.needs] : caption.dataset.usual;
  }
  const key = ({ name, colour }) => element("span", {}, element("i", { style: `background: ${colour}` }), name);
  byId("legend").replaceChildren(...[...(animal.ground ? LEGS : []), ...(animal.aim ? [{ name: "eyes", colour: INK }] : [])].map(key));
}

function fillPanel(animal) {
  const { name, record, ground } = animal;
  const [length, , height] = animal.bounds.size;
  document.title = `${name} · foxconv`;
  byId("name").textContent = name;
  const back = ground && record?.height_cm ? `, ${figure(record.height_cm, 1)} cm at the shoulders` : "";
  byId("size").textContent = `${figure(length)} cm long, ${figure(height)} cm tall${back}`;
  byId("clips").replaceChildren(...animal.clips.map(clipChip));
  fillSection("budgets", animal.budgets.map(budgetRow));
  fillSection("notes", (record?.notes ?? []).map((note) => element("li", {}, ...prose(note))));
  fillSection("credits", animal.credits ? [animal.credits.trim()] : []);
  fillSwitches(animal);
}

/** What the switches and sliders ask for. */
function wishes() {
  const show = { coat: byId("snow").valueAsNumber, isEditing: currentTab() === "joints" };
  for (const toggle of document.querySelectorAll("[type=checkbox][data-kept]")) show[toggle.id] = toggle.checked;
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
  setText("coat", show.coat ? `${show.coat} of ${animal.coat_count}` : "none");
  setText("degrees", byId("slope").valueAsNumber ? `${byId("slope").value}°` : "level");
}

