// Playing one shot of a film that lies near the page, and stopping on its last frame.

const video = $("video");
const playing = { shot: null, among: [], film: null, link: 0 };
const frameLength = (shot) => (shot.end - shot.start) / shot.frames;
const playhead = (time) => time - playing.film.origin_s;

function play(shot, among) {
  const at = among.indexOf(shot), { film } = shot;
  Object.assign(playing, { shot, among });
  showTip();
  const labels = present(TASKS.map((task) => shot[task]?.name)).join(", ") || shot.kind;
  const when = film.is_still ? "" : ` · ${clock(shot.start, 1)} · ${seconds(shot.length)}`;
  $("playing").replaceChildren(el("bdi", {}, film.name), `, shot ${shot.number}${when} · ${labels}`);
  $("previous").disabled = at === 0;
  $("next").disabled = at === among.length - 1;
  if (!$("player").open) $("player").showModal();
  if (document.activeElement.disabled) $("close").focus();
  if (film === playing.film && video.readyState && !video.hidden) return start();
  Object.assign(playing, { film, link: 0 });
  load();
}

// Tries the film's links in turn, and then shows the shot's picture and says why.
function load() {
  const { film, shot, link } = playing, found = link < film.links.length;
  video.pause();
  video.hidden = $("again").hidden = !found;
  $("poster").hidden = found || !shot.picture;
  $("unplayed").hidden = found || film.is_still;
  $("locate").hidden = !film.links.length;
  if (found) return void (video.src = film.links[link]);
  if (shot.picture) $("poster").src = shot.picture;
  $("why").textContent = film.links.length
    ? `To play the shot, put ${decodeURIComponent(film.links.at(-1).slice(2))} beside this page. ` +
      "If it is there, this browser can’t play its format."
    : `The film ${film.fault ?? "is not known"}.`;
}

function start() {
  if (!$("player").open) return;
  video.currentTime = playing.film.origin_s + playing.shot.start + 0.002;
  video.play().catch(() => {}); // refused only when another shot has been asked for since
}

function stopIfPast(time) {
  const { shot, film } = playing;
  if (video.paused || video.seeking || time < shot.end - 1.5 * frameLength(shot)) return;
  video.pause();
  video.currentTime = film.origin_s + shot.end - frameLength(shot) / 2;
}

function watchFrames() {
  stopIfPast(playhead(video.currentTime));
  if (!video.paused) requestAnimationFrame(watchFrames);
}

function step(by) {
  const next = playing.among[playing.among.indexOf(playing.shot) + by];
  if (next) play(next, playing.among);
}

video.onplay = watchFrames;
video.ontimeupdate = () => stopIfPast(playhead(video.currentTime)); // a hidden tab draws no frames
video.onerror = () => { playing.link += 1; load(); };
video.onloadedmetadata = () => (video.videoWidth ? start() : video.onerror());
video.onclick = $("again").onclick = start;
$("previous").onclick = () => step(-1);
$("next").onclick = () => step(1);
$("close").onclick = () => $("player").close();
$("player").onclose = () => video.pause();
$("player").onkeydown = ({ key: pressed }) => {
  if (pressed === "ArrowLeft" || pressed === "ArrowRight") step(pressed === "ArrowLeft" ? -1 : 1);
};
$("file").onchange = ({ target }) => {
  if (!target.files.length) return;
  playing.film.links.unshift(URL.createObjectURL(target.files[0]));
  target.value = "";
  playing.link = 0;
  load();
};
