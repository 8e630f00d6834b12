// What the keys do. Each one waits until its change is on disk before the page moves.

import { $, say } from "./dom.js";
import { admit, current, goTo, guessedReason, isComplete, isDone, relist, step, tasks } from "./list.js";
import { pauseAt, play, player } from "./player.js";
import { NOTHING, saveBoundaries, saveLabels, shotAt, study } from "./study.js";

const undoing = [];

export function describe(label) {
  if (label.left_out) return `left out: ${label.left_out}`;
  return [label.scale, label.movement].filter(Boolean).join(" · ");
}

// Takes [shot, label] pairs.
export async function label(pairs) {
  const changes = pairs.map(([shot, after]) => ({ shot, before: shot.saved, after }));
  await saveLabels(changes);
  const [{ shot, after }] = changes;
  const what = changes.length > 1 ? `${changes.length} shots` : `shot ${shot.number}`;
  const starts = changes.map((change) => change.shot.start);
  undoing.push(async () => {
    const shots = changes.map((change, at) => shotAt(change.shot.film, starts[at]));
    await saveLabels(changes.map((c, at) => ({ shot: shots[at], before: c.after, after: c.before })));
    goTo(shots[0]);
    say(`Undone: ${what}.`);
  });
  say(changes.length > 1 ? `Saved ${what}.` : `Saved ${what}: ${describe(after) || "no label"}.`);
}

export const withClass = (shot, task, name) =>
  task === "left_out"
    ? { ...NOTHING, left_out: name }
    : { ...shot.label, left_out: null, [task]: name };

// What accepting would make of a label: the guess fills its gaps. For the leader, the rounds
// do, wherever they don't differ.
export function accepted(shot, given = shot.label) {
  if (isComplete(given)) return given;
  let offer = { ...shot.guess, left_out: guessedReason(shot) };
  if (study.settle) {
    const single = (task) => shot.open[task] === "one round only";
    const vote = (key) => Object.values(shot.votes).find((said) => said[key])?.[key] ?? null;
    offer = Object.fromEntries(tasks().filter(single).map((task) => [task, vote(task)]));
    if (tasks().every(single)) offer.left_out = vote("left_out");
  }
  if (offer.left_out && !given.scale && !given.movement) return { ...NOTHING, left_out: offer.left_out };
  const filled = tasks().map((task) => [task, given[task] ?? offer[task] ?? null]);
  return { ...given, ...Object.fromEntries(filled) };
}

function advance() {
  if (!step(1)) say(`${$("status").textContent} That was the last shot in the list.`);
}

export async function accept() {
  const shot = current();
  const after = accepted(shot);
  if (describe(after) !== describe(shot.label)) await label([[shot, after]]);
  else say(isDone(shot) ? `Kept shot ${shot.number}.` : `Skipped shot ${shot.number}.`);
  advance();
}

export async function choose(task, name, { andAccept = false } = {}) {
  const shot = current();
  const after = withClass(shot, task, name);
  const correcting = isDone(shot) && tasks().length > 1 && task !== "left_out";
  await label([[shot, andAccept ? accepted(shot, after) : after]]);
  if (andAccept || (isDone(shot) && !correcting)) advance();
}

export const clear = () => label([[current(), NOTHING]]);

export async function undo() {
  if (!undoing.length) return say("Nothing to undo.");
  await undoing.at(-1)();
  undoing.pop();
}

// `remove` and `add` map a boundary's frame to its transition.
async function mend(remove, add, frame, done) {
  const { film, start } = current();
  const change = async (removed, added, stayAt) => {
    const before = new Set(film.shots);
    await saveBoundaries(film, removed, added);
    film.shots.filter((shot) => !before.has(shot)).forEach(admit);
    relist({ stay: shotAt(film, stayAt) });
    play(current());
  };
  await change(remove, add, frame);
  undoing.push(() => change(add, remove, start).then(() => say("Undone: the boundary is back.")));
  say(done);
}

function paused() {
  if (!player.playing) return true;
  pauseAt(player.frame);
  say("Paused. Find the frame with , and . or on the strip, then press the key again.");
  return false;
}

export async function split() {
  const { start, end } = current();
  if (!paused()) return;
  const { frame } = player;
  if (frame <= start || frame >= end) return say("Stop on the new shot’s first frame, inside this one.");
  await mend({}, { [frame]: "cut" }, start, `Split at frame ${frame}.`);
}

export async function merge({ backward = false } = {}) {
  const shot = current();
  const later = backward ? shot : shot.film.shots[shot.number];
  if (!later?.start) return say("There is no shot on that side to join.");
  await mend({ [later.start]: later.transition }, {}, shot.start, "Joined two shots.");
}

export async function move(side) {
  const shot = current();
  if (!paused()) return;
  const later = side === "start" ? shot : shot.film.shots[shot.number];
  if (!later?.start) return say(`The film’s own ${side} can’t move. Split the shot instead.`);
  const earlier = shot.film.shots[later.number - 2];
  const frame = player.frame + (side === "end" ? 1 : 0);
  if (frame === later.start) return say("The boundary is there already.");
  if (frame <= earlier.start || frame >= later.end) {
    return say("That would leave a shot with no frames. Join the two instead.");
  }
  const [from, to] = [later.start, frame].map((at) => ({ [at]: later.transition }));
  await mend(from, to, player.frame, `Moved the boundary to frame ${frame}.`);
}
