// A page on disk cannot save. So it turns each fix into lines to paste into the pipeline.

function copyOnClick(button, source) {
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(source);
    button.textContent = await navigator.clipboard.writeText(`${source.textContent}\n`).then(() => "Copied", () => "Press Ctrl+C");
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

function pastedCure({ advice, lines }) {
  if (!lines) return [adviceOf(advice)];
  const [code, button] = [element("pre", {}, lines), element("button", {}, "Copy")];
  copyOnClick(button, code);
  return [adviceOf(advice), element("div", { className: "paste" }, code, button)];
}

function fillCures(animal) {
  fillWarnings(animal, { warning: (_, i) => pastedCure(animal.cures[i]), sliding: () => pastedCure(animal.sliding.cure) });
  byId("init-command").textContent = `foxconv init DOWNLOAD -o ${animal.name}.toml`;
}

/** They replace what the pipeline has, so they repeat the joints that it already gives. */
function jointLines(skeleton) {
  const figures = (joint) => `[${skeleton.writtenOf(joint).join(", ")}]`;
  if (skeleton.key === "joints") {
    const given = skeleton.movable.filter(({ name }) => skeleton.moves.has(name) || skeleton.pinned.includes(name));
    return ["[joints]", ...given.map((joint) => `${joint.name} = ${figures(joint)}`)].join("\n");
  }
  const row = (joint) => {
    const parent = joint.parent ? `parent = ${JSON.stringify(joint.parent.name)}, ` : "";
    return `  { name = ${JSON.stringify(joint.name)}, ${parent}pivot = ${figures(joint)} },`;
  };
  return ["[rig]", "joints = [", ...skeleton.movable.map(row), "]"].join("\n");
}

/** The editor's keeper. */
class JointLines {
  /** The moves as they were before each change. */
  history = [];

  moved(_, before) {
    this.history.push(before);
  }

  listen(viewer) {
    const { skeleton, editor } = viewer;
    const undo = () => {
      if (this.history.length && !editor.drag) skeleton.moves = this.history.pop();
      viewer.redraw();
    };
    listenForUndo(undo);
    byId("undo").addEventListener("click", undo);
    byId("put-back").addEventListener("click", () => {
      this.history.push(skeleton.moves);
      skeleton.moves = new Map();
      viewer.redraw();
    });
    copyOnClick(byId("copy"), byId("lines"));
  }

  updatePanel({ skeleton, isPossible }) {
    byId("result").hidden = !isPossible || (skeleton.moves.size === 0 && this.history.length === 0);
    if (!isPossible) return;
    byId("undo").disabled = this.history.length === 0;
    const lines = jointLines(skeleton);
    if (byId("lines").textContent !== lines) byId("lines").textContent = lines;
    const old = skeleton.key === "joints" ? "`[joints]` and the joints under it" : "`[rig]` and its list of joints";
    setText("where", `Paste them into your pipeline, in place of ${old}. They are spots on the model, which hold at any size. The animal bends there once it is converted again.`);
  }
}

