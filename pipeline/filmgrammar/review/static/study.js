// The page's copy of the study. It changes only by what the server answers.

export const TASKS = ["scale", "movement"];
export const NOTHING = { scale: null, movement: null, left_out: null };
const FILMS_AT_ONCE = 200;

export const study = {};
export const films = new Map();
let version = 0;
let run = null;

async function ask(path, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, identity: study.identity }),
  };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Start filmgrammar review again.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server failed (${response.status}).`);
  return answer;
}

export async function load() {
  Object.assign(study, await ask("study"));
  for (const name of study.films) films.set(name, { name, status: "waiting", shots: [] });
}

// What the server has that the page lacks. The result is a function that takes it in.
export async function fetchNews() {
  let news = await ask(`changes?since=${version}`);
  if (news.identity !== study.identity) {
    throw new Error("Another review now runs at this address. Reload the page.");
  }
  const restarted = run !== null && news.run !== run;
  if (restarted) news = await ask("changes?since=0");
  const stale = news.films
    .filter((f) => f.open && (restarted || f.version !== films.get(f.name).version))
    .map((film) => film.name);
  const fresh = [];
  for (let at = 0; at < stale.length; at += FILMS_AT_ONCE) {
    fresh.push(...(await ask("films", { films: stale.slice(at, at + FILMS_AT_ONCE) })));
  }
  return () => {
    ({ version, run } = news);
    if (restarted) for (const film of films.values()) film.version = 0;
    for (const { name, status, note } of news.films) Object.assign(films.get(name), { status, note });
    const taken = fresh.filter((view) => !(view.version < films.get(view.name).version));
    taken.forEach(take);
    return { shots: taken.length > 0, status: news.films.length > 0 };
  };
}

// A shot stays the same object while its first frame does, so that lists keep their places.
function take(view) {
  const film = films.get(view.name);
  const known = new Map(film.shots.map((shot) => [shot.start, shot]));
  for (const shot of film.shots) shot.gone = true;
  view.shots = view.shots.map((shot, at) =>
    Object.assign(known.get(shot.start) ?? {}, shot, { film, number: at + 1, gone: false }),
  );
  Object.assign(film, view);
}

export async function saveLabels(changes) {
  const answer = await ask("label", {
    changes: changes.map(({ shot, before, after }) => ({
      film: shot.film.name,
      shot: [shot.start, shot.end],
      before,
      after,
    })),
  });
  answer.shots.forEach((view, at) => Object.assign(changes[at].shot, view));
  for (const [name, [was, now]] of Object.entries(answer.versions)) {
    // A film with missing labels is fetched again, since this may have been one of them.
    const film = films.get(name);
    if (film.version === was && !film.undone) film.version = now;
  }
}

export async function saveBoundaries(film, remove, add) {
  take(await ask("mend", { film: film.name, remove: Object.keys(remove).map(Number), add }));
}

export const fetchAgreement = () => ask("agreement");
export const resolveUndone = (restore) => ask("restore", { restore });
export const shotAt = (film, frame) => film.shots.find((s) => s.start <= frame && frame < s.end);
export const stripAddress = (s) => `pictures/${s.film.pictures}/strip/${s.start}/${s.end}`;
