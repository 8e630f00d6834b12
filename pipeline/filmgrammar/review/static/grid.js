// Many shots of one guessed class, to accept together.

import { label, withClass } from "./actions.js";
import { $, el, percent, say } from "./dom.js";
import { list, tasks } from "./list.js";
import { classButton, still } from "./shot.js";
import { stripAddress, study } from "./study.js";

const COLUMNS = 5;
const PAGE = 20;

let group = null; // { task, name }
let page = []; // stays as it is until accepted, so nothing is accepted that was not looked at
let cursor = -1;
const picked = new Set();
const passedOver = { scale: new WeakSet(), movement: new WeakSet() };

const belongs = (shot, { task, name }) =>
  !shot.gone && shot.guess?.[task] === name && !shot.label[task] && !shot.label.left_out && !shot.contested;
const waiting = (of) => list.shots.filter((s) => belongs(s, of) && !passedOver[of.task].has(s));
const groups = () => tasks().flatMap((task) => study.legend[task].map(({ name }) => ({ task, name })));

export function openGroup(wanted = group) {
  const fits = wanted && tasks().includes(wanted.task) && waiting(wanted).length;
  group = fits ? wanted : (groups().find((each) => waiting(each).length) ?? null);
  page = group ? waiting(group).slice(0, PAGE) : [];
  picked.clear();
  cursor = -1;
}

export function showGrid() {
  page = page.filter((shot) => belongs(shot, group));
  if (!page.length) openGroup();
  $("groups").replaceChildren(...groups().map(groupButton));
  $("tiles").className = group?.task === "movement" ? "moving" : "";
  const none = el("p", {}, "No guess in this list is waiting. Shots that were picked out are in the one-shot view.");
  $("tiles").replaceChildren(...(group ? page.map(tile) : [none]));
  const right = page.filter((shot) => !picked.has(shot));
  $("accept-grid").disabled = !group;
  $("accept-grid").lastChild.textContent = group ? `Accept ${right.length} as ${group.name}` : "Accept";
  if (!group) return $("grid-hint").replaceChildren();
  const { means } = study.legend[group.task].find((entry) => entry.name === group.name);
  const choices = [group.task, "left_out"].flatMap((t) => study.legend[t].map((e) => classButton(t, e)));
  const hint = `${group.name}${means ? `: ${means}` : ""}. Click the shots that are something else.`;
  $("grid-hint").replaceChildren(...(right.length < page.length ? ["Label the picked as", ...choices] : [hint]));
  for (const shot of waiting(group).slice(PAGE, 2 * PAGE)) {
    Object.assign(new Image(), { fetchPriority: "low", src: stripAddress(shot) });
  }
}

function groupButton({ task, name }) {
  const count = waiting({ task, name }).length;
  const className = group?.task === task && group.name === name ? "current" : "";
  const button = el("button", { className, disabled: !count }, `${name} `, el("small", {}, `${count}`));
  Object.assign(button.dataset, { do: "group", task, name });
  return button;
}

function tile(shot, at) {
  const className = `tile ${picked.has(shot) ? "picked" : ""} ${at === cursor ? "cursor" : ""}`;
  const remark = picked.has(shot) ? `not ${group.name}` : percent(shot.guess[`${group.task}_confidence`]);
  const caption = el("small", {}, el("span", {}, `${shot.film.name} · ${shot.number}`), remark);
  const button = el("button", { className, ariaPressed: picked.has(shot) }, still(shot), caption);
  Object.assign(button.dataset, { do: "pick", at });
  return button;
}

export function pick(at = cursor) {
  if (page[at] && !picked.delete(page[at])) picked.add(page[at]);
}

export function moveCursor(across, down) {
  cursor = cursor < 0 ? 0 : Math.min(Math.max(cursor + across + down * COLUMNS, 0), page.length - 1);
}

export async function acceptPage() {
  if (!group) return;
  if (![...$("tiles").querySelectorAll("img")].every((image) => image.naturalWidth)) {
    return say("Some pictures have not appeared yet, so nothing was accepted.");
  }
  const right = page.filter((shot) => !picked.has(shot));
  if (right.length) await label(right.map((shot) => [shot, withClass(shot, group.task, group.name)]));
  for (const shot of picked) passedOver[group.task].add(shot);
  openGroup();
}

export async function labelPicked(task, name) {
  const shots = page.filter((shot) => picked.has(shot));
  if (!shots.length) return say("Click the shots to label first.");
  await label(shots.map((shot) => [shot, withClass(shot, task, name)]));
  for (const shot of shots) if (!belongs(shot, group)) picked.delete(shot);
}
