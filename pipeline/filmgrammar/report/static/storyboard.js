// The storyboard and its filters.

const BATCH = 180;
const board = { view: null, shots: [], matching: [] };

function cardFace(shot, withFilm) {
  const row = (...parts) => el("span", { className: "line" }, parts);
  const label = (task) => {
    const { name, confidence, byPerson } = shot[task];
    const way = task === "movement" && !["in", "out"].includes(shot.direction) && shot.direction;
    const origin = byPerson ? "by a person" : `guess${confidence === null ? "" : `, ${percent(confidence)}`}`;
    return row(el("span", {}, swatch(colourOf(task, name)), name, way && ` ${way}`), el("small", {}, origin));
  };
  return [
    shot.picture ? el("img", { src: shot.picture, alt: "", decoding: "async" }) : el("span", { className: "blank" }),
    withFilm && row(el("bdi", { title: shot.film.name }, shot.film.name)),
    shot.length !== null && row(
      el("span", {}, el("b", {}, shot.number), el("span", { className: "quiet" }, ` at ${clock(shot.start)}`)),
      el("span", {}, seconds(shot.length))),
    shot.kind !== "picture" && row(el("span", {}, swatch(apartColour(shot.kind)), shot.kind)),
    TASKS.filter((task) => shot[task]).map(label),
  ];
}

// A person's label is sure. A shot without labels has no confidence, and passes no limit on it.
function confidenceOf(shot, task) {
  const known = present((task ? [task] : TASKS).map((each) => (shot[each]?.byPerson ? 1 : shot[each]?.confidence)));
  return known.length ? +(Math.min(...known) * 100).toFixed(6) : null;
}

function filterShots() {
  const form = new FormData($("filters")), task = form.get("of");
  const among = (name, of) => {
    const chosen = form.getAll(name);
    return (shot) => !chosen.length || chosen.includes(of(shot));
  };
  const between = (lowName, highName, of) => {
    const low = form.get(lowName), high = form.get(highName);
    return (shot) => !(low || high) || (of(shot) !== null && of(shot) >= (low || 0) && of(shot) <= (high || Infinity));
  };
  const tests = [
    ...TASKS.map((name) => among(name, (shot) => shot[name]?.name)),
    among("kind", (shot) => shot.kind),
    between("shortest", "longest", (shot) => shot.length),
    between("least", "most", (shot) => confidenceOf(shot, task)),
  ];
  const rank = { long: (shot) => -shot.length, doubt: (shot) => confidenceOf(shot, task) ?? 101 }[form.get("order")];
  board.matching = board.shots.filter((shot) => tests.every((test) => test(shot)));
  if (rank) board.matching.sort((a, b) => rank(a) - rank(b));
  $("cards").replaceChildren();
  addCards(BATCH);
}

function addCards(count) {
  const { matching, shots, view } = board, cards = $("cards"), from = cards.children.length;
  const added = matching.slice(from, from + count).map((shot) =>
    el("button", { className: "card", onclick: () => play(shot, matching) }, cardFace(shot, view.films.length > 1)));
  for (const card of added) cards.append(el("li", {}, card));
  if (from) added[0].focus({ preventScroll: true });
  $("rest").hidden = cards.children.length === matching.length;
  $("count").textContent = `${whole(matching.length)} of ${counted(shots.length, "shot")}` +
    ($("rest").hidden ? "" : `; the first ${whole(cards.children.length)} are shown`);
}

function showStoryboard(view) {
  Object.assign(board, { view, shots: shotsOf(view) });
  const chips = (name, entries) => {
    $(name).hidden = !entries.length;
    $(name).replaceChildren($(name).firstElementChild, ...entries.map(([value, colour]) =>
      el("label", { className: "chip" }, el("input", { type: "checkbox", name, value }), colour && swatch(colour), value)));
  };
  for (const task of TASKS) {
    chips(task, view.shares[task].map((_, at) => [classes[task].names[at], classes[task].colours[at]]));
  }
  chips("kind", view.apart.length ? [["picture"], ...view.apart.map(({ kind }) => [kind])] : []);
  $("confidence").hidden = TASKS.every((task) => $(task).hidden);
  $("length").hidden = !view.lengths;
  $("storyboard").hidden = $("jump").hidden = !board.shots.length;
  for (const input of $("filters").querySelectorAll("[type=number]")) input.value = "";
  filterShots();
}

$("filters").oninput = filterShots;
$("filters").onreset = () => setTimeout(filterShots); // the event comes before the form is cleared
$("more").onclick = () => addCards(BATCH);
$("all").onclick = () => addCards(Infinity);
$("save-shots").onclick = () => saveCsv(fileName(board.view, "storyboard"), shotRows(board.matching));
