// Replays the day from above. Lengths are centimetres. Y runs up the slope, and up the screen.
const day = JSON.parse(document.getElementById("data").textContent);
const { scene } = day;
const [canvas, slider, follow, speed, playButton] = ["slope", "time", "follow", "speed", "play"].map((id) => document.getElementById(id));
const context = canvas.getContext("2d");

const NUMBERS_A_SAMPLE = 5;
const WHOLE_SLOPE = { width: 19000, height: 13000 };
const CLOSE_UP = { width: 4500, height: 3500 };
const TRAIL_SAMPLES = 40;
const COLOURS = ["#c2480c", "#1f62b8", "#8a3fb0", "#14714b", "#b0235f", "#7a5a00", "#0b7f8c", "#444c5c"];
const lastSecond = Math.max(0, scene.weather.length - 1) * scene.sample_seconds;

let seconds = 0;
let isPlaying = true;
let view = { x: 0, y: 0, scale: 1 };

function colourOf(name) {
  return COLOURS[day.kinds.findIndex((kind) => kind.name === name) % COLOURS.length];
}

function sampleOf(animal, index) {
  const count = animal.track.length / NUMBERS_A_SAMPLE;
  const at = Math.max(0, Math.min(count - 1, index - animal.first_sample)) * NUMBERS_A_SAMPLE;
  const [x, y, height, yaw, activity] = animal.track.slice(at, at + NUMBERS_A_SAMPLE);
  return { x: x * 10, y: y * 10, height: height * 10, yaw, activity: animal.activities[activity] };
}

function stateOf(animal) {
  const index = Math.floor(seconds / scene.sample_seconds);
  const blend = seconds / scene.sample_seconds - index;
  const [from, to] = [sampleOf(animal, index), sampleOf(animal, index + 1)];
  const turn = ((to.yaw - from.yaw + 540) % 360) - 180;
  return { ...from, x: from.x + (to.x - from.x) * blend, y: from.y + (to.y - from.y) * blend, yaw: from.yaw + turn * blend };
}

function onScreen({ x, y }) {
  return [canvas.clientWidth / 2 + (x - view.x) * view.scale, canvas.clientHeight / 2 - (y - view.y) * view.scale];
}

function drawDisc(place, pixels, colour) {
  context.fillStyle = colour;
  context.beginPath();
  context.arc(...onScreen(place), pixels, 0, 2 * Math.PI);
  context.fill();
}

function drawLine(places, colour, dashes = []) {
  context.strokeStyle = colour;
  context.setLineDash(dashes);
  context.beginPath();
  places.forEach((place) => context.lineTo(...onScreen(place)));
  context.stroke();
}

function drawText(text, [x, y], colour) {
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

function drawSlope(hour) {
  context.fillStyle = "#f4f7fb";
  context.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.fillStyle = "#dde7f5";
  context.fillRect(onScreen({ x: -scene.piste, y: 0 })[0], 0, 2 * scene.piste * view.scale, canvas.clientHeight);
  drawText("Piste", [onScreen({ x: 0, y: 0 })[0], 20], "#546378");
  for (const { forest, meadow, crossing } of scene.habitats) {
    for (const [circle, colour, name] of [[forest, "#c9e0cd", "Forest"], [meadow, "#efecce", "Meadow"]]) {
      drawDisc(circle, circle.radius * view.scale, colour);
      drawText(name, onScreen({ x: circle.x, y: circle.y + circle.radius + 80 }), "#546378");
    }
    drawLine(crossing, "#8796ab", [6, 6]);
  }
  const darkness = Math.max(0, Math.min(1, Math.abs(hour - 13) - 6.5));
  context.fillStyle = `rgb(20 35 90 / ${0.25 * darkness})`;
  context.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
}

function drawSkiers() {
  for (const skier of scene.skiers) {
    const y = skier.from - (seconds - skier.starts) * skier.speed;
    if (y > skier.from || y < skier.to) continue;
    drawLine([{ x: skier.x, y }, { x: skier.x, y: y + 900 }], "#bd1e2c66");
    drawDisc({ x: skier.x, y }, 4, "#bd1e2c");
  }
}

function drawAnimal(animal, isLabelled) {
  const state = stateOf(animal);
  const colour = colourOf(animal.name);
  const index = Math.floor(seconds / scene.sample_seconds);
  const trail = Array.from({ length: TRAIL_SAMPLES }, (_, age) => sampleOf(animal, index - age));
  drawLine([state, ...trail], `${colour}55`);
  const [x, y] = onScreen(state);
  const size = Math.max(7, 60 * view.scale);
  const isAloft = state.height > 200;
  const halfWidth = isAloft ? size * 1.3 : size / 2;
  context.save();
  context.translate(x, y);
  context.rotate((-state.yaw * Math.PI) / 180);
  context.fillStyle = colour;
  context.beginPath();
  [[size, 0], [-size, halfWidth], [-size / 2, 0], [-size, -halfWidth]].forEach((corner) => context.lineTo(...corner));
  context.fill();
  context.restore();
  if (isLabelled) drawText(state.activity + (isAloft ? `, ${Math.round(state.height / 100)} m up` : ""), [x, y - size - 6], colour);
}

function showClock(hour) {
  const weather = scene.weather[Math.floor(seconds / scene.sample_seconds)];
  const time = [hour, (hour % 1) * 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  const powder = weather?.powder > 5 ? `, ${weather.powder} cm of powder` : "";
  document.getElementById("clock").textContent = time + (weather?.snows ? ", snowing" : "") + powder;
  slider.value = seconds;
}

function draw() {
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((length) => length * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "center", lineWidth: 1.5 });
  const followed = day.animals[follow.value];
  const { width, height } = followed ? CLOSE_UP : WHOLE_SLOPE;
  const { x, y } = followed ? stateOf(followed) : { x: 0, y: 0 };
  view = { x, y, scale: Math.min(canvas.clientWidth / width, canvas.clientHeight / height) };
  const hour = (scene.first_hour + seconds / scene.seconds_an_hour) % 24;
  drawSlope(hour);
  drawSkiers();
  day.animals.forEach((animal) => drawAnimal(animal, Boolean(followed)));
  showClock(hour);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function coloured(className, kind, width = "") {
  const made = element("span", className);
  Object.assign(made.style, { background: colourOf(kind.name), width });
  return made;
}

// Follows the next animal of this kind to begin the activity.
function jumpTo(kind, activity) {
  const now = Math.floor(seconds / scene.sample_seconds);
  for (let step = 1; step <= scene.weather.length; step++) {
    const index = (now + step) % scene.weather.length;
    const does = (animal, at) => sampleOf(animal, at).activity === activity;
    const begins = (animal) => animal.name === kind.name && does(animal, index) && (index === 0 || !does(animal, index - 1));
    const found = day.animals.findIndex(begins);
    if (found >= 0) {
      [seconds, follow.value, speed.value] = [index * scene.sample_seconds, found, 1];
      return;
    }
  }
}

function shareRow(kind, [activity, share]) {
  const percent = share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
  const row = element("button", "share", element("span", "", activity), coloured("bar", kind, `${100 * share}%`), element("span", "", percent));
  row.title = "Show the next time";
  row.addEventListener("click", () => jumpTo(kind, activity));
  return row;
}

function remark(className, lead, names) {
  return names.length ? [element("p", className, `${lead}: ${names.join(", ")}`)] : [];
}

function writeReport() {
  const report = document.getElementById("report");
  document.getElementById("name").textContent = day.name;
  report.append(element("h2", day.errors.length ? "failed" : "ready", day.errors.length ? "The scripts failed" : "The scripts raised no error"));
  report.append(...day.errors.map((line) => element("pre", "error", line)), ...day.log.map((line) => element("pre", "", line)));
  report.append(...remark("warned", "Not on the slope", day.absent));
  for (const kind of day.kinds) {
    report.append(element("h2", "", coloured("dot", kind), kind.title, element("span", "faint", `${kind.count} × ${kind.name}`)));
    report.append(...kind.activities.map((entry) => shareRow(kind, entry)));
    report.append(...remark("warned", "Never played", kind.never_played), ...remark("faint", "Not in the package", kind.left_out));
  }
  day.animals.forEach((animal, index) => follow.append(new Option(`${index + 1}. ${animal.title}`, index)));
}

function setPlaying(plays) {
  isPlaying = plays;
  playButton.textContent = plays ? "Pause" : "Play";
}

function tick(last) {
  requestAnimationFrame((now) => {
    if (isPlaying && lastSecond > 0) seconds = (seconds + Math.min((now - (last ?? now)) / 1000, 0.1) * speed.value) % lastSecond;
    draw();
    tick(now);
  });
}

slider.max = lastSecond;
slider.addEventListener("input", () => {
  seconds = Number(slider.value);
});
playButton.addEventListener("click", () => setPlaying(!isPlaying));
canvas.addEventListener("click", ({ offsetX, offsetY }) => {
  const distances = day.animals.map((animal) => onScreen(stateOf(animal))).map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
  const least = Math.min(...distances);
  follow.value = least < 30 ? distances.indexOf(least) : "";
});
setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
writeReport();
tick();
