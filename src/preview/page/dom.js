// Makes and fills elements. Text from a download only ever becomes text nodes.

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

/** What each element was last told to say, so that an unchanged one keeps the user's selection. */
const said = new Map();

function setText(id, text) {
  if (said.get(id) !== text) byId(id).replaceChildren(...prose(text));
  said.set(id, text);
}

const isTextBox = (control) => control.matches("[type=text], [type=number]");
/** Whether a box holds something that was typed and is not yet entered. */
const isBeingTyped = (control) => isTextBox(control) && control.value !== control.defaultValue;

function fillBox(box, value) {
  box.value = box.defaultValue = value;
}

/** Ctrl+Z takes back the typing in a box, and then the last change. A browser's own undo would alter only the box. */
function listenForUndo(undo, redo) {
  document.addEventListener("change", ({ target }) => isTextBox(target) && fillBox(target, target.value));
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["y", "z"].includes(key)) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) redo?.();
    else if (isBeingTyped(event.target)) event.target.value = event.target.defaultValue;
    else undo();
  });
}

