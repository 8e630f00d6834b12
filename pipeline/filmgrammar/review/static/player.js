// Loops a shot on a canvas, frame by frame, so that it starts at once and is exact to the frame.

import { $ } from "./dom.js";
import { stripAddress, study } from "./study.js";

const KEPT_CHUNKS = 28;
const CHUNKS_AHEAD = 3;
const chunks = new Map(); // by address, the least recently used first

export const player = { shot: null, frame: 0, playing: true };
let due = 0; // when the next frame should show
let drawn = null;

function chunkOf(film, frame) {
  const address = `pictures/${film.pictures}/chunk/${Math.floor(frame / study.chunk)}`;
  let entry = chunks.get(address);
  if (!entry) {
    entry = {};
    fetch(address)
      .then((response) => response.blob())
      .then(createImageBitmap)
      .then((bitmap) => {
        if (chunks.get(address) !== entry) return bitmap.close();
        entry.bitmap = bitmap;
        draw();
      })
      .catch(() => setTimeout(() => chunks.delete(address), 1000));
  }
  chunks.delete(address);
  chunks.set(address, entry);
  if (chunks.size > KEPT_CHUNKS) {
    const [oldest] = chunks;
    oldest[1].bitmap?.close();
    chunks.delete(oldest[0]);
  }
  return entry.bitmap;
}

function draw() {
  const { shot, frame } = player;
  const wanted = shot && `${shot.film.name}@${frame}`;
  const bitmap = shot && wanted !== drawn && chunkOf(shot.film, frame);
  if (!bitmap) return;
  const canvas = $("picture");
  const [width, height] = [bitmap.width, bitmap.height / study.chunk];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const top = (frame % study.chunk) * height;
  canvas.getContext("2d").drawImage(bitmap, 0, top, width, height, 0, 0, width, height);
  drawn = canvas.dataset.shows = wanted;
}

function show(frame) {
  const { shot } = player;
  player.frame = frame;
  draw();
  const share = (frame - shot.start + 0.5) / (shot.end - shot.start);
  $("needle").style.left = `${100 * Math.min(1, Math.max(0, share))}%`;
  $("frame").textContent = `frame ${frame}`;
  $("play").textContent = player.playing ? "Pause" : "Play";
  $("outside").hidden = shot.start <= frame && frame < shot.end;
  $("outside").textContent = frame < shot.start ? "Before this shot" : "After this shot";
}

function tick(now) {
  requestAnimationFrame(tick);
  const { shot } = player;
  if (!shot || document.body.dataset.view !== "shot") return;
  draw();
  if (!player.playing || now < due) return;
  const frames = shot.end - shot.start;
  const period = Math.max(1, (1000 * (shot.end_s - shot.start_s)) / frames);
  const after = (count) => shot.start + ((player.frame - shot.start + count) % frames);
  const steps = now - due > 200 ? 1 : 1 + Math.floor((now - due) / period);
  for (let ahead = 1; ahead <= CHUNKS_AHEAD; ahead++) chunkOf(shot.film, after(ahead * study.chunk));
  if (!chunkOf(shot.film, after(steps))) return void (due = now);
  due = (now - due > 200 ? now : due) + steps * period;
  show(after(steps));
}
requestAnimationFrame(tick);

export function play(shot) {
  Object.assign(player, { shot, playing: true });
  if (!shot) return;
  // Never leave the last shot's picture under the next shot's guess.
  if (!chunkOf(shot.film, shot.start)) {
    $("picture").getContext("2d").reset();
    drawn = $("picture").dataset.shows = "";
  }
  due = performance.now() + 40;
  show(shot.start);
}

export function pauseAt(frame) {
  player.playing = false;
  show(Math.min(Math.max(frame, 0), player.shot.film.frames - 1));
}

export function toggle() {
  const { shot, frame } = player;
  player.playing = !player.playing;
  show(shot.start <= frame && frame < shot.end ? frame : shot.start);
}

export function preload(shots) {
  for (const shot of shots) {
    chunkOf(shot.film, shot.start);
    chunkOf(shot.film, Math.min(shot.start + study.chunk, shot.end - 1));
    new Image().src = stripAddress(shot);
  }
}
