// Reloads the page when `--watch` has converted again, and carries what the user was looking at across any reload.

const NEWS_EVERY_MS = 400;
const SESSION_KEY = `foxconv ${location.pathname}`;

const keptControls = () => [...document.querySelectorAll("[data-kept]")];
const settingOf = (control) => (control.type === "checkbox" ? "checked" : "value");

function stateOf({ player, camera, skeleton, trackedEyes }) {
  const { around, above, target, distance, isFraming } = camera;
  return {
    controls: Object.fromEntries(keptControls().filter((one) => !one.disabled).map((one) => [one.id, one[settingOf(one)]])),
    tab: currentTab(),
    player: player.place,
    camera: { around, above, target, distance, isFraming },
    trackedEyes,
    moves: [...(skeleton?.moves ?? [])].map(([name, to]) => ({ name, from: skeleton.named(name).figures, to })),
  };
}

function restore(viewer, state) {
  const { animal, player, camera, skeleton } = viewer;
  for (const control of keptControls().filter((one) => !one.disabled && one.id in state.controls)) {
    control[settingOf(control)] = state.controls[control.id];
  }
  showTab(state.tab);
  player.resume(state.player);
  viewer.readControls();
  Object.assign(camera, state.camera);
  viewer.trackedEyes = animal.aim ? state.trackedEyes : null;
  // A move is over once the conversion has put the joint somewhere else.
  for (const { name, from, to } of state.moves) {
    if (String(skeleton?.named(name)?.figures) === String(from)) skeleton.moves.set(name, to);
  }
}

function keepAcrossReloads(viewer) {
  // A browser that is set to block all storage throws here, and then a reload only starts afresh.
  try {
    const saved = sessionStorage.getItem(SESSION_KEY);
    addEventListener("pagehide", () => sessionStorage.setItem(SESSION_KEY, JSON.stringify(stateOf(viewer))));
    if (saved) restore(viewer, JSON.parse(saved));
  } catch (error) {
    console.warn(error);
  }
}

/**
 * A page on disk may not read files, but it may run one: the script that `--watch` keeps rewriting. Its news holds
 * `until` a time, by which a watch that is still running has written more.
 */
function followNews({ watch, edition }) {
  let [isLeaving, lastsUntil] = [false, 0];
  window.foxconvNews = (news, until) => {
    lastsUntil = until;
    showFailure(news.error);
    const hasMoved = Boolean(news.moved) && Date.now() < until;
    isLeaving = hasMoved || (Boolean(news.edition) && news.edition !== edition);
    if (hasMoved) location.replace(news.moved);
    else if (isLeaving) location.reload();
  };
  const ask = () => {
    const script = element("script", { src: `${watch}?${Date.now()}` });
    script.onload = script.onerror = () => {
      script.remove();
      const isLive = Date.now() < lastsUntil;
      Object.assign(byId("live"), { hidden: false, className: `badge ${isLive ? "ready" : "warned"}` });
      setText("live", isLive ? "Reloads by itself" : "The watch has stopped");
      if (!isLeaving) setTimeout(ask, NEWS_EVERY_MS);
    };
    document.head.append(script);
  };
  setTimeout(ask, NEWS_EVERY_MS);
}

