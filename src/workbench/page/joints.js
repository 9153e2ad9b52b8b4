// Saves the joints that are moved.

const pathOf = (skeleton, name) => (skeleton.key === "joints" ? ["joints", name] : ["rig", "joints", name, "pivot"]);

/** The editor's keeper. */
const SAVED_JOINTS = {
  moved(skeleton, before) {
    const moved = [...skeleton.moves.keys()].filter((name) => skeleton.moves.get(name) !== before.get(name));
    const edits = moved.map((name) => set(pathOf(skeleton, name), skeleton.writtenOf(skeleton.named(name))));
    // From then on, the joint is where the last good conversion has it.
    file.edit(edits).then(() => {
      if (!viewer.editor.drag) moved.forEach((name) => skeleton.moves.delete(name));
      viewer.redraw();
    });
  },

  updatePanel({ skeleton, selected, isPossible }) {
    byId("joint-resets").hidden = !isPossible;
    if (!isPossible) return;
    // A rig that the pipeline declares has no guesses. It can only go back to the one that it is based on.
    const all = skeleton.key.split(".");
    const chosen = [selected, byId("mirror").checked && selected?.twin].filter(Boolean).map(({ name }) => ["joints", name]);
    const canResetAll = skeleton.key === "joints" || Boolean(file.own(["based_on"]));
    Object.assign(byId("reset-joint"), { disabled: !chosen.some((path) => file.own(path)), onclick: () => file.edit(chosen.map(unset)) });
    Object.assign(byId("reset-joints"), { disabled: !canResetAll || !Object.keys(file.own(all) ?? {}).length, onclick: () => file.edit([unset(all)]) });
  },
};

