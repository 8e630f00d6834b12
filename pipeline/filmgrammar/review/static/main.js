// Ties the page together: commands run one at a time, and the page is redrawn after each.

import * as actions from "./actions.js";
import { $, banner, el } from "./dom.js";
import * as grid from "./grid.js";
import { commandOf } from "./keys.js";
import { FILTERS, current, isDone, list, relist, step } from "./list.js";
import { pauseAt, player, toggle } from "./player.js";
import { buildClasses, showAgreement, showShot } from "./shot.js";
import { TASKS, fetchAgreement, fetchNews, films, load, resolveUndone, study } from "./study.js";

const POLL_MS = 1500;
const inGrid = () => document.body.dataset.view === "grid";

const ANYWHERE = {
  undo: () => actions.undo().then(() => inGrid() && grid.openGroup()),
  help: () => $("help").showModal(),
  grid() {
    if ($("to-grid").hidden) return;
    document.body.dataset.view = inGrid() ? "shot" : "grid";
    $("to-grid").lastChild.textContent = inGrid() ? "One shot" : "Grid";
    if (inGrid()) grid.openGroup();
    else if (current() && isDone(current())) step(1, { todo: true });
  },
  filter() {
    relist({ anew: true });
    grid.openGroup();
  },
  restore: ({ restore }) => resolveUndone(restore).then(catchUp),
};
const ON_SHOT = {
  accept: actions.accept,
  enter: actions.accept,
  choose: ({ task, name, shift }) => actions.choose(task, name, { andAccept: shift }),
  clear: actions.clear,
  left: ({ shift }) => step(-1, { todo: shift }),
  right: ({ shift }) => step(1, { todo: shift }),
  jump: ({ at }) => (list.at = Math.min(Number(at), list.shots.length - 1)),
  play: toggle,
  back: ({ far }) => pauseAt(player.frame - (far ? 10 : 1)),
  forward: ({ far }) => pauseAt(player.frame + (far ? 10 : 1)),
  split: actions.split,
  merge: ({ shift }) => actions.merge({ backward: shift }),
  start: () => actions.move("start"),
  end: () => actions.move("end"),
};
const ON_GRID = {
  accept: grid.acceptPage,
  choose: ({ task, name }) => grid.labelPicked(task, name),
  group: ({ task, name }) => grid.openGroup({ task, name }),
  pick: ({ at }) => grid.pick(Number(at)),
  enter: () => grid.pick(),
  left: () => grid.moveCursor(-1, 0),
  right: () => grid.moveCursor(1, 0),
  up: () => grid.moveCursor(0, -1),
  down: () => grid.moveCursor(0, 1),
};

const waiting = [];
let closedNotes = "";

async function submit(command) {
  if (waiting.push(command) > 1) return;
  document.body.ariaBusy = true;
  for (; waiting.length; waiting.shift()) {
    const next = waiting[0];
    const run = ANYWHERE[next.do] ?? (inGrid() ? ON_GRID[next.do] : current() && ON_SHOT[next.do]);
    try {
      await run?.(next);
      banner("failure", "");
    } catch (error) {
      banner("failure", `Not saved. ${error.message}`);
      await catchUp().catch(() => {});
      waiting.length = 1; // keys typed ahead were meant for the shots after this one
    }
    redraw();
  }
  document.body.ariaBusy = false;
}

function redraw() {
  if (inGrid()) grid.showGrid();
  else showShot();
  const done = list.shots.filter(isDone).length;
  $("count").textContent = `${done} of ${list.shots.length} ${study.settle ? "settled" : "done"}`;
  const { width } = $("overview");
  const pen = $("overview").getContext("2d");
  const paint = (colour, at, across = 1) => {
    pen.fillStyle = colour;
    pen.fillRect(at, 0, across, 1);
  };
  const scale = width / list.shots.length;
  for (let x = 0; x < width; x++) {
    const shot = list.shots[Math.floor(x / scale)];
    paint(!shot || !isDone(shot) ? "#272a30" : shot.label.left_out ? "#7b818c" : "#4a8fd1", x);
  }
  if (current()) paint("#fff", Math.floor((list.at + 0.5) * scale) - 1, 3);
}

function showFilmStates() {
  const all = [...films.values()];
  const pending = all.filter((film) => !["ready", "failed"].includes(film.status));
  const busy = pending.find((film) => film.status !== "waiting") ?? pending[0];
  $("preparing").textContent = busy ? `Preparing ${busy.name}: ${busy.status} (${pending.length} to go)` : "";
  const lines = (key) => [...new Set(all.map((film) => film[key]).filter(Boolean))].join("\n");
  const problems = lines("problem");
  banner("problems", problems && `${problems}\nThe shots come back as soon as the file is mended.`);
  const notes = lines("note");
  if (notes !== closedNotes) {
    const Close = () => ((closedNotes = notes), banner("notes", ""));
    banner("notes", notes, { note: true, buttons: { Close } });
  }
  const undone = all.reduce((sum, film) => sum + (film.undone ?? 0), 0);
  const text = `${undone} of the labels made here went missing. Did a spreadsheet save an older copy of the file?`;
  const answer = (restore) => () => submit({ do: "restore", restore });
  const buttons = { "Put them back": answer(true), "Keep the file as it is": answer(false) };
  banner("undone", undone ? text : "", { note: true, buttons });
}

async function catchUp({ whenIdle = false } = {}) {
  const takeIn = await fetchNews();
  if (whenIdle && waiting.length) return; // the next poll brings the same news
  const changed = takeIn();
  if (changed.shots) relist();
  if (changed.status || changed.shots) {
    showFilmStates();
    redraw();
  }
  if (changed.shots && study.settle) fetchAgreement().then(showAgreement, () => {});
}

async function poll() {
  try {
    await catchUp({ whenIdle: true });
    banner("server", "");
  } catch (error) {
    banner("server", `${error.message} All that the page has shown as saved is on disk.`);
  }
  setTimeout(poll, current() ? POLL_MS : POLL_MS / 5);
}

function buildHeader() {
  const option = (value, text) => el("option", { value }, text);
  const mode = study.settle ? "Settling" : study.round ? `Round: ${study.round}` : "";
  $("mode").textContent = [mode, !study.guessing && !study.settle && "no guesses"].filter(Boolean).join(" · ");
  $("film").append(el("optgroup", { label: `${films.size} films` }));
  for (const name of films.keys()) $("film").lastChild.append(option(name, name));
  const unused = [...(study.settle ? [] : ["differences", "single"]), ...(study.guessing ? [] : ["corrected"])];
  for (const [value, [text]] of Object.entries(FILTERS)) {
    if (!unused.includes(value)) $("show").append(option(value, text));
  }
  for (const task of TASKS) {
    $("class").append(...study.legend[task].map(({ name }) => option(`${task}:${name}`, name)));
  }
  $("to-grid").hidden = $("order").parentNode.hidden = !study.guessing;
  $("status").textContent = `Labels are saved in ${study.folder}/ as you go.`;
}

function listen() {
  addEventListener("keydown", (event) => {
    const pressesButton = event.target.matches("button") && [" ", "Enter"].includes(event.key);
    if ($("help").open || event.target.matches("select") || pressesButton) return;
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    submit(command);
  });
  addEventListener("click", (event) => {
    const button = event.target.closest("[data-do]");
    if (button) submit({ ...button.dataset, shift: event.shiftKey });
    if (event.detail) event.target.closest("button")?.blur(); // so that Space accepts again
  });
  addEventListener("change", (event) => {
    event.target.blur();
    submit({ do: "filter" });
  });
  const share = (event, node) => {
    const { left, width } = node.getBoundingClientRect();
    return Math.min(Math.max((event.clientX - left) / width, 0), 0.999999);
  };
  $("overview").onclick = (event) =>
    submit({ do: "jump", at: Math.floor(share(event, $("overview")) * list.shots.length) });
  $("strip").onpointerdown = $("strip").onpointermove = (event) => {
    if (!event.buttons) return;
    $("strip").setPointerCapture(event.pointerId);
    const { start, end } = current();
    pauseAt(start + Math.floor(share(event, $("strip")) * (end - start)));
  };
  addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
}

await load();
buildHeader();
buildClasses();
listen();
redraw();
poll();
