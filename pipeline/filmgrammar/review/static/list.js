// Which shots are being worked through, in what order, and where the person is among them.

import { $ } from "./dom.js";
import { TASKS, films, shotAt, study } from "./study.js";

export const list = { shots: [], at: 0 };
// A shot that passed the filter stays listed until the filter changes, so one can go back to it.
let admitted = new WeakSet();

export const current = () => list.shots[list.at];
export const tasks = () => ($("task").value ? [$("task").value] : TASKS);
export const isComplete = (label) => Boolean(label.left_out) || tasks().every((t) => label[t]);
const waitsFor = (shot, why) => tasks().some((task) => shot.open[task] === why);

export function isDone(shot) {
  return study.settle ? !tasks().some((task) => shot.open[task]) : isComplete(shot.label);
}

// Why the model would leave the shot out, if it would.
export function guessedReason({ guess }) {
  return guess?.kind && guess.kind !== "picture" ? guess.kind : null;
}

export const FILTERS = {
  differences: ["differences", (shot) => waitsFor(shot, "rounds differ")],
  single: ["one round only", (shot) => waitsFor(shot, "one round only")],
  all: ["all shots", () => true],
  todo: ["still to do", (shot) => !isDone(shot)],
  labelled: ["labelled", (shot) => tasks().some((task) => shot.label[task])],
  corrected: [
    "unlike the guess",
    ({ label, guess }) => tasks().some((t) => label[t] && guess?.[t] && label[t] !== guess[t]),
  ],
  out: ["left out", (shot) => Boolean(shot.label.left_out)],
};

function passes(shot) {
  const [task, name] = $("class").value.split(/:(.*)/);
  const ofClass = !task || (shot.label[task] ?? shot.guess?.[task]) === name;
  return ofClass && FILTERS[$("show").value][1](shot);
}

const confidence = ({ guess }) => Math.min(...tasks().map((t) => guess?.[`${t}_confidence`] ?? 2));

export const admit = (shot) => admitted.add(shot);

export function relist({ anew = false, stay = current() } = {}) {
  if (anew) admitted = new WeakSet();
  if (stay?.gone) stay = shotAt(stay.film, stay.start);
  if (stay && !anew) admit(stay);
  const chosen = $("film").value ? [films.get($("film").value)] : [...films.values()];
  list.shots = chosen.flatMap((film) => film.shots.filter((s) => admitted.has(s) || passes(s)));
  list.shots.forEach(admit);
  if ($("order").value === "doubt") {
    const keyed = list.shots.map((shot) => [confidence(shot), shot]);
    list.shots = keyed.sort((a, b) => a[0] - b[0]).map(([, shot]) => shot);
  }
  const at = anew ? -1 : list.shots.indexOf(stay);
  list.at = at >= 0 ? at : Math.max(0, list.shots.findIndex((shot) => !isDone(shot)));
}

// Returns whether there was a shot to go to.
export function step(by, { todo = false } = {}) {
  for (let at = list.at + by; list.shots[at]; at += by) {
    if (!todo || !isDone(list.shots[at])) {
      list.at = at;
      return true;
    }
  }
  return false;
}

export function goTo(shot) {
  if (list.shots.includes(shot)) list.at = list.shots.indexOf(shot);
  else relist({ stay: shot });
}
