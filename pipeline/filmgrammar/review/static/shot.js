// The view of one shot.

import { accepted, describe } from "./actions.js";
import { $, clock, el, percent } from "./dom.js";
import { current, guessedReason, isDone, list, tasks } from "./list.js";
import { play, player, preload } from "./player.js";
import { TASKS, films, stripAddress, study } from "./study.js";

const HEADINGS = { scale: "Scale", movement: "Movement", left_out: "Leave out" };
const NEIGHBOURS = 4; // on each side
let shownStrip = null;

// One frame of a shot's strip.
export function still(shot, at = study.strip / 2) {
  const image = el("img", { src: stripAddress(shot), alt: "", draggable: false });
  image.style.objectPosition = `${(100 * at) / (study.strip - 1)}% 0`;
  const node = el("div", { className: "frame" }, el("div", { className: "still" }, image));
  node.style.setProperty("--aspect", shot.film.aspect);
  return node;
}

export function classButton(task, { name, key }, ...more) {
  const button = el("button", {}, el("kbd", {}, key.toUpperCase()), " ", el("b", {}, name), ...more);
  Object.assign(button.dataset, { do: "choose", task, name });
  return button;
}

export function buildClasses() {
  for (const [task, entries] of Object.entries(study.legend)) {
    const buttons = entries.map((e) => classButton(task, e, el("span", {}, e.means), el("output")));
    for (const button of buttons) button.className = "class";
    const section = el("section", {}, el("h2", {}, HEADINGS[task], el("em")), el("div", {}, ...buttons));
    section.dataset.task = task;
    $("classes").append(section);
  }
}

export function showShot() {
  const shot = current();
  if (player.shot !== shot) play(shot);
  $("empty").hidden = Boolean(shot);
  for (const id of ["strip", "tools", "neighbours", "caption", "accept"]) $(id).hidden = !shot;
  $("votes").hidden = !shot?.votes;
  showClasses(shot);
  if (!shot) {
    const busy = [...films.values()].some((film) => !["ready", "failed"].includes(film.status));
    $("empty").textContent = busy
      ? "Preparing the films. This is done once for each, and the first shots appear here when they are ready."
      : $("show").value === "differences" ? "The rounds do not differ on any shot." : "No shot fits these filters.";
    return;
  }
  $("title").textContent = `${shot.film.name} · shot ${shot.number} of ${shot.film.shots.length}`;
  $("facts").textContent = [
    `${clock(shot.start_s)} – ${clock(shot.end_s)}`,
    `${(shot.end_s - shot.start_s).toFixed(1)} s`,
    shot.transition !== "cut" && `begins with a ${shot.transition}`,
    shot.contested && "lies under two different labels",
  ].filter(Boolean).join("  ·  ");
  if (shownStrip !== stripAddress(shot)) {
    shownStrip = stripAddress(shot);
    $("strip-frames").replaceChildren(...Array.from({ length: study.strip }, (_, at) => still(shot, at)));
  }
  const offer = describe(accepted(shot));
  const offered = offer !== describe(shot.label);
  $("accept").className = offered ? "ready" : "";
  $("accept").lastChild.textContent = offered ? `Accept ${offer}` : isDone(shot) ? `Keep ${offer}` : "Skip, or choose below";
  $("tip").hidden = !study.guessing || tasks().length < 2;
  if (shot.votes) showVotes(shot);
  showNeighbours();
  preload(list.shots.slice(list.at + 1, list.at + 4));
}

function showClasses(shot) {
  const guess = { ...shot?.guess, left_out: shot && guessedReason(shot) };
  for (const section of $("classes").children) {
    const { task } = section.dataset;
    section.className = TASKS.includes(task) && !tasks().includes(task) ? "idle" : "";
    const mixed = task === "movement" && guess.mixed && "may hold several";
    section.querySelector("em").textContent = shot?.open?.[task] || mixed || "";
    for (const button of section.querySelectorAll("button")) {
      const [chosen, guessed] = [shot?.label, guess].map((said) => said?.[task] === button.dataset.name);
      const voters = Object.keys(shot?.votes ?? {}).filter((r) => shot.votes[r][task] === button.dataset.name);
      button.classList.toggle("chosen", chosen);
      button.classList.toggle("guess", study.settle ? voters.length > 0 && !shot.label[task] : guessed && !shot.label[task]);
      button.ariaPressed = chosen;
      const remark = study.settle ? voters.join(", ") : guessed ? percent(guess[`${task}_confidence`]) : "";
      button.lastChild.textContent = task === "left_out" ? "" : `${chosen ? "✓ " : ""}${remark}`;
    }
  }
}

function showVotes(shot) {
  const rows = Object.entries(shot.votes).map(([round, vote]) => {
    const cell = (task) => el("td", { className: shot.open[task] ? "differs" : "" }, vote[task] ?? "–");
    const out = el("td", { colSpan: 2, className: isDone(shot) ? "" : "differs" }, describe(vote));
    return el("tr", {}, el("th", {}, round), ...(vote.left_out ? [out] : TASKS.map(cell)));
  });
  $("votes").replaceChildren(el("table", {}, ...rows));
}

function showNeighbours() {
  const cells = Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, place) => {
    const at = list.at + place - NEIGHBOURS;
    const shot = list.shots[at];
    if (!shot) return el("span");
    const className = `${at === list.at ? "current" : ""} ${isDone(shot) ? "done" : ""}`;
    const words = shot.label.left_out ?? describe(shot.label);
    const button = el("button", { className, tabIndex: -1 }, still(shot), words || `${shot.number}`);
    Object.assign(button.dataset, { do: "jump", at });
    return button;
  });
  $("neighbours").replaceChildren(...cells);
}

export function showAgreement(figures) {
  const lines = figures.map(({ rounds, task, shots, agreement, kappa }) => {
    const [share, index] = [percent(agreement), kappa?.toFixed(2) ?? "–"].map((t) => el("b", {}, t));
    const who = `${rounds.join(" and ")} agree on `;
    return el("span", {}, who, share, ` of ${shots} ${task}s, Cohen’s κ `, index);
  });
  $("agreement").replaceChildren(...(lines.length ? lines : ["No shot is in two rounds yet."]));
  $("agreement").hidden = false;
}
