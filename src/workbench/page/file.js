// Talks to foxconv, and keeps the page in step with the file that it edits. Addresses are relative to the page's.

const LOOK_EVERY_MS = 500;
const STOPPED = "foxconv has stopped. Start it again, and it opens a new page. All your changes are saved.";

/** With a body it changes something. It throws foxconv's own words. */
async function ask(address, body) {
  const response = await fetch(address, body === undefined ? {} : { method: "POST", body }).catch(() => null);
  if (!response?.ok) throw new Error(response ? await response.text() : STOPPED);
  return response;
}

const askJson = async (address, body) => (await ask(address, body)).json();
const button = (label, onclick, properties) => element("button", { onclick, ...properties }, label);
const set = (path, value) => ({ path, value });
const unset = (path) => ({ path });

/** In a list, a step is an entry's name. */
function valueAt(keys, path) {
  const inner = (value, step) => {
    if (Array.isArray(value)) return value.find((entry) => entry.name === step);
    return value && Object.hasOwn(value, step) ? value[step] : undefined;
  };
  return path.reduce(inner, keys);
}

/** Says why something was not done. Without a text, it takes that back. */
function tellRefusal(text) {
  byId("refusal").hidden = !text;
  setText("refusal-text", text ?? "");
}

function setLive(text, className) {
  Object.assign(byId("live"), { textContent: text, className: `badge ${className}`, hidden: false });
}

class EditedFile {
  /** As foxconv last gave it. Its `file.keys` are the file's own. */
  state = null;
  /** One request at a time, so that each change starts from the one before it. */
  queue = Promise.resolve();
  waiting = 0;

  /** `show` is given each new state, and may take its time. */
  constructor(show) {
    this.show = show;
  }

  start() {
    byId("undo").onclick = () => this.undo();
    byId("redo").onclick = () => this.redo();
    byId("dismiss").onclick = () => tellRefusal();
    listenForUndo(() => this.undo(), () => this.redo());
    document.addEventListener("click", (event) => this.holdLink(event));
    const keepLooking = () => this.enqueue(() => this.look()).then(() => setTimeout(keepLooking, LOOK_EVERY_MS));
    keepLooking();
  }

  /** A link waits for the changes that are still to be sent. */
  holdLink(event) {
    const link = event.target.closest("a:not([target])");
    if (!link || !this.waiting) return;
    event.preventDefault();
    this.enqueue(() => byId("refusal").hidden && location.assign(link.href));
  }

  own(path) {
    return valueAt(this.state.file.keys, path);
  }

  /** `edits` may be a function that gives them, once it is their turn. */
  edit(edits) {
    return this.change(() => ({ edit: typeof edits === "function" ? edits() : edits }));
  }

  undo() {
    return this.change(() => "undo");
  }

  redo() {
    return this.change(() => "redo");
  }

  change(action) {
    return this.work(async () => {
      await this.take(await askJson("state", JSON.stringify({ seen: this.state.file.text, action: action() })));
    });
  }

  /** Something that the user asked for, and waits for. */
  work(task) {
    this.waiting++;
    this.showProgress();
    return this.enqueue(async () => {
      tellRefusal();
      await task().catch((error) => {
        tellRefusal(error.message);
        // The controls go back to what is saved.
        this.shownJson = null;
        return this.look();
      });
      this.waiting--;
      this.showProgress();
    });
  }

  enqueue(task) {
    return (this.queue = this.queue.then(task));
  }

  async look() {
    try {
      await this.take(await askJson("state"));
      this.showProgress();
    } catch (error) {
      tellRefusal(error.message);
      if (error.message === STOPPED) setLive("Stopped", "failed");
    }
  }

  async take(state) {
    const json = JSON.stringify(state);
    if (json === this.shownJson) return;
    this.state = state;
    [byId("undo").disabled, byId("redo").disabled] = [!state.file.can_undo, !state.file.can_redo];
    await this.show(state);
    this.shownJson = json;
  }

  showProgress() {
    document.body.ariaBusy = String(this.waiting > 0);
    if (byId("live").textContent === "Stopped") return;
    if (this.waiting) setLive("Working…", "warned");
    else setLive("Saved", "ready");
  }
}

