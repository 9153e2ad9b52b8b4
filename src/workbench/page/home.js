// The mod's page: its animals, its name, and the button that builds it.

const file = new EditedFile(showMod);
const cards = new Map();

const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

class Card {
  portrait = element("img", { alt: "" });
  badge = element("span", { className: "badge" }, "Converting…");
  facts = element("p", { className: "faint" });
  troubles = element("div", { className: "troubles" });

  constructor(name) {
    this.address = `animals/${name}/`;
    this.count = new Field(file, "How many", ["animals", name, "count"], input("number", { min: 0, max: 16, placeholder: "auto" }), { isPlain: true });
    const link = element("a", { href: this.address }, this.portrait, element("h3", {}, element("b", {}, name), this.badge));
    const title = "Takes it out of the mod. Its files stay in the folder.";
    const remove = button("Remove", () => file.edit([unset(["animals", name])]), { title });
    this.node = element("li", {}, link, this.facts, this.troubles, element("footer", {}, this.count.node, remove));
  }

  /** foxconv converts the animal first, if anything has changed. */
  async look() {
    const { error, edition, record, sliding } = await askJson(`${this.address}state`).catch((error) => ({ error: error.message }));
    const shown = JSON.stringify([error, edition]);
    if (shown === this.shown || error === STOPPED) return;
    if (this.shown) byId("built").hidden = true;
    this.shown = shown;
    const warnings = record?.warnings ?? [];
    const [text, className] = error ? ["Failed", "failed"] : warnings.length ? [counted(warnings.length, "warning"), "warned"] : ["Ready", "ready"];
    Object.assign(this.badge, { textContent: text, className: `badge ${className}` });
    if (edition) this.portrait.src = `${this.address}${edition}/portrait`;
    this.facts.textContent = record ? `${sentence(record.species ?? "unknown species")}, ${figure(record.height_cm)} cm, ${counted(Object.keys(record.clips).length, "clip")}` : "";
    const line = (text, className = "") => element("p", { className }, ...prose(sentence(text)));
    const remarks = [...warnings.map(({ message }) => line(message)), ...(sliding ? [line(sliding, "faint")] : [])];
    this.troubles.replaceChildren(...(error ? [element("pre", { className: "error" }, ...prose(error))] : remarks));
  }
}

const wordsOf = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").match(/[a-z0-9]+/g)?.join("-");
const idOf = ({ authors, name }) => `${wordsOf(authors?.[0] ?? "") ?? "me"}.${wordsOf(name ?? "") ?? "my-mod"}`;

/** The id follows the names, until the user chooses one or maps may know it. */
function renaming(key, value) {
  const about = file.own(["mod"]);
  const isFollowing = !file.state.is_built && about.id === idOf(about);
  return [set(["mod", key], value), ...(isFollowing ? [set(["mod", "id"], idOf({ ...about, [key]: value }))] : [])];
}

const aboutField = (label, key, options) => new Field(file, label, ["mod", key], input("text"), { isPlain: true, ...options });
const aboutFields = [
  aboutField("Name", "name", { editsFor: (name) => renaming("name", name) }),
  aboutField("Made by", "authors", { editsFor: (names) => renaming("authors", names?.split(",").map((name) => name.trim())) }),
  aboutField("Description", "description"),
  aboutField("Id", "id", { hint: "Maps and saves know the mod by this, so keep it once you have shared it." }),
  aboutField("Version", "version", { hint: "Raise it for each update that you share." }),
];

function showMod({ folder, error }) {
  const names = Object.keys(file.own(["animals"]) ?? {});
  document.title = `${(byId("title").textContent = file.own(["mod", "name"]) ?? "Your mod")} · foxconv`;
  byId("folder").textContent = `Its folder is ${folder}`;
  byId("failure").hidden = !error;
  setText("failure", error ?? "");
  byId("build").disabled = names.length === 0;
  if (file.state.file.text !== builtFrom) byId("built").hidden = true;
  for (const [name, card] of cards) {
    if (names.includes(name)) continue;
    card.node.remove();
    cards.delete(name);
  }
  for (const name of names.filter((name) => !cards.has(name))) {
    cards.set(name, new Card(name));
    byId("inlet").before(cards.get(name).node);
  }
  for (const field of [...aboutFields, ...[...cards.values()].map((card) => card.count)]) field.show();
}

function addAnimals(files) {
  file.work(async () => {
    const { errors } = await upload("downloads", await files);
    await file.look();
    if (errors.length) throw new Error(errors.join("\n\n"));
  });
}

/** The project's text when the package on show was built. */
let builtFrom = null;

async function build() {
  byId("built").hidden = true;
  for (const card of cards.values()) await card.look();
  const built = await askJson("build", "");
  builtFrom = file.state.file.text;
  await file.look();
  byId("built-heading").textContent = `Your mod is built: ${figure(built.bytes / 1e6, 1)} MB`;
  byId("package").textContent = built.package;
  byId("run").textContent = `skieomod run "${file.state.folder}"`;
  byId("remarks").replaceChildren(...built.remarks.map((remark) => element("li", {}, ...prose(sentence(remark)))));
  byId("built").hidden = false;
  byId("built").scrollIntoView({ block: "nearest" });
}

async function keepCardsFresh() {
  for (const card of cards.values()) await card.look();
  const isBehind = [...cards.values()].some((card) => !card.shown);
  setTimeout(keepCardsFresh, cards.size && !isBehind ? LOOK_EVERY_MS : 50);
}

byId("about").append(...aboutFields.map((field) => field.node));
byId("choose").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  addAnimals([...target.files].map(looseFile));
  target.value = "";
};
byId("build").onclick = () => file.work(build);
byId("reveal").onclick = () => file.work(() => ask("reveal", ""));
listenForDrops(addAnimals);
file.start();
keepCardsFresh();
