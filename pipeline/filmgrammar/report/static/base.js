// The page's content, and building elements from it. Text only ever goes in as text.

const $ = (id) => document.getElementById(id);
const { views, films, classes, too_many: tooMany, formula } = JSON.parse($("content").textContent);
const TASKS = ["scale", "movement"];
const TASK_NAMES = { scale: "Shot scale", movement: "Camera movement" };

for (const film of films) {
  for (const shot of film.shots) {
    shot.film = film;
    for (const task of TASKS) {
      const [name, confidence, byPerson] = shot[task] ?? [];
      shot[task] = name === undefined ? null : { name, confidence, byPerson };
    }
  }
}
for (const view of views) view.films = view.films.map((at) => films[at]);

const present = (items) => items.flat(Infinity).filter((item) => item || item === 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const shotsOf = (view) => view.films.flatMap((film) => film.shots);
const colourOf = (task, name) => classes[task].colours[classes[task].names.indexOf(name)];

function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of present(children)) node.append(child);
  return node;
}

const swatch = (colour) => el("span", { className: "swatch", style: `background:${colour}` });
const whole = new Intl.NumberFormat("en").format;
const counted = (count, noun, nouns = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : nouns}`;
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const brief = (value) => value.toFixed(value < 1 ? 2 : 1);
const seconds = (value) => `${brief(value)} s`;

function clock(time, decimals = 0) {
  const stamp = new Date(Math.round(time * 1000)).toISOString().slice(14, decimals ? 20 + decimals : 19);
  return time >= 3600 ? `${Math.floor(time / 3600)}:${stamp}` : stamp.replace(/^0/, "");
}

const duration = (time) => (time < 60 ? seconds(time) : `${clock(time)} ${time < 3600 ? "min" : "h"}`);

const fileName = (view, title) =>
  `${[...view.name].slice(0, 50).join("")} ${title.toLowerCase()}`.match(/[\p{L}\p{M}\p{N}]+/gu).join("-");

function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// As in a shot table's CSV, text that a spreadsheet would run stands behind an apostrophe.
function saveCsv(name, rows) {
  const runnable = new RegExp(`^(${formula})`);
  const cell = (value) => {
    if (typeof value !== "string") return value == null ? "" : +value.toFixed(6);
    const safe = value.replace(runnable, "'$1");
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  download(`${name}.csv`, "text/csv", /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text);
}

function shotRows(shots) {
  const giver = (label) => label && (label.byPerson ? "person" : "model");
  return [
    ["film", "shot", "start_s", "end_s", "length_s", "transition", "kind",
      ...TASKS.flatMap((task) => [task, `${task}_confidence`, `${task}_by`])],
    ...shots.map((shot) => [
      shot.film.name, shot.number, shot.start, shot.end, shot.length, shot.transition, shot.kind,
      ...TASKS.flatMap((task) => [shot[task]?.name, shot[task]?.confidence, giver(shot[task])]),
    ]),
  ];
}

// Whose labels a view's are, in sentences. They also go under every saved chart that shows them.
function creditsOf(view, tasks) {
  const found = tasks.map((task) => origins(view, task));
  if (found[0] && found[0] === found[1]) return [`Scale and movement labels: ${found[0]}.`];
  return present(tasks.map((task, at) => found[at] && `${task === "scale" ? "Scale" : "Movement"} labels: ${found[at]}.`));
}

function origins(view, task) {
  const { models, person, none } = view.origins[task];
  if (!models.length && !person) return "";
  return present([
    models.map(([model, count]) =>
      `${counted(count, "is a guess", "are guesses")} of ${model ? `the model ${model}` : "an unnamed model"}`),
    person > 0 && `${counted(person, "is", "are")} a person’s`,
    none > 0 && `${counted(none, "shot has", "shots have")} none`,
  ]).join("; ");
}
