// A control for one key of the file, with a button that gives the choice back to foxconv.

const hexOf = (colour) => `#${colour.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;

/** For each type of control: how it shows a value, and how it gives one. An empty box gives none. */
const CONTROLS = {
  text: { show: (box, value = "") => fillBox(box, value), read: (box) => box.value.trim() || undefined },
  number: { show: (box, value = "") => fillBox(box, value), read: (box) => (box.value ? box.valueAsNumber : undefined) },
  range: { show: (slider, value = 0) => (slider.value = value), read: (slider) => slider.valueAsNumber },
  checkbox: { show: (box, value = false) => (box.checked = value), read: (box) => box.checked },
  color: {
    show: (well, value = [255, 255, 255]) => (well.value = hexOf(value)),
    read: (well) => [1, 3, 5].map((at) => parseInt(well.value.slice(at, at + 2), 16)),
  },
  "select-one": {
    show: (menu, value) => (menu.value = JSON.stringify(value) ?? ""),
    read: (menu) => (menu.value ? JSON.parse(menu.value) : undefined),
  },
};

const input = (type, properties) => element("input", { type, autocomplete: "off", ...properties });
/** Each choice is a label and a value. */
const menu = (choices) => element("select", {}, ...choices.map(([label, value]) => new Option(label, JSON.stringify(value) ?? "")));

class Field {
  /**
   * `editsFor(value)` gives the edits, where more than the key at `path` must change. A field that `isPlain` has no
   * button to go back to the guess.
   */
  constructor(file, label, path, control, { hint, editsFor, isPlain } = {}) {
    Object.assign(this, { file, path, control });
    const save = (value) => file.edit(() => editsFor?.(value) ?? [set(path, value)]);
    control.id = path.join(".");
    control.onchange = () => save(CONTROLS[control.type].read(control));
    this.reset = button("↺", () => save(undefined), { className: "reset", title: "Back to foxconv’s guess", ariaLabel: `${label}: back to foxconv’s guess` });
    const parts = [element("label", { htmlFor: control.id }, label), control, ...(isPlain ? [] : [this.reset])];
    this.node = element("div", { className: "field" }, ...parts, ...(hint ? [element("small", {}, hint)] : []));
  }

  /** `guess` shows unless the file has a value of its own. */
  show(guess) {
    const [own, { control }] = [this.file.own(this.path), this];
    this.reset.disabled = own === undefined;
    if (control === document.activeElement && isBeingTyped(control)) return;
    try {
      CONTROLS[control.type].show(control, own ?? guess);
    } catch {
      // The file has a value of another type there, and the error on the page says so.
      CONTROLS[control.type].show(control);
    }
  }
}

/** Fills an element anew, and keeps the focus on the control that had it. */
function refill(id, children) {
  const focused = byId(id).contains(document.activeElement) && document.activeElement.id;
  byId(id).replaceChildren(...children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

