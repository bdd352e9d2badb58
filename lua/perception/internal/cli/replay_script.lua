-- The replay page's script. It only chooses among pieces of markup that the page already holds.
return [[
"use strict";
const byId = (id) => document.getElementById(id);
const shapes = [...byId("shapes").content.firstChild.children];
const notes = [...byId("notes").content.children];
const frames = [...byId("frames").content.children].map((frame) => frame.dataset);
const rows = [...byId("timeline").children];
const observers = [...byId("observers").children];
const duration = Number(byId("scrub").max);
let time = 0, shown = -1, selected = observers[0]?.dataset.agent, animation = null;

const pick = (pool, numbers) => (numbers ? numbers.split(" ").map((number) => pool[number]) : []);

function fill(parent, pieces) {
  parent.replaceChildren();
  for (const piece of pieces) parent.append(piece.cloneNode(true));
}

function draw() {
  const frame = frames[shown];
  fill(byId("plan"), pick(shapes, frame.shapes));
  fill(byId("cards"), pick(notes, frame.cards).filter((card) => card.dataset.of === selected));
  for (const shape of byId("plan").children) {
    shape.classList.toggle("chosen", (shape.dataset.of ?? shape.dataset.agent ?? "") === selected);
  }
  for (const button of observers) button.setAttribute("aria-pressed", button.dataset.agent === selected);
  byId("clock").value = `${Number(frame.time).toFixed(2)} / ${duration.toFixed(2)} s`;

  let latest = null;
  for (const row of rows) {
    if (row.classList.toggle("past", Number(row.dataset.time) <= Number(frame.time))) latest = row;
  }
  if (animation && latest) follow(latest);
}

function follow(row) {
  byId("timeline").scrollTop = row.offsetTop - byId("timeline").clientHeight / 2;
}

function seek(to) {
  time = Math.min(Math.max(to, 0), duration);
  byId("scrub").value = time;
  let index = 0;
  while (index + 1 < frames.length && Number(frames[index + 1].time) <= time + 1e-6) index++;
  if (index === shown) return;
  shown = index;
  draw();
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  byId("play").textContent = "Play";
}

function play() {
  if (time >= duration) seek(0);
  let before = null;
  const tick = (now) => {
    seek(time + (now - (before ?? now)) / 1000);
    before = now;
    if (time < duration) animation = requestAnimationFrame(tick);
    else pause();
  };
  animation = requestAnimationFrame(tick);
  byId("play").textContent = "Pause";
}

function jump(to) {
  pause();
  seek(to);
  const latest = rows.filter((row) => row.classList.contains("past")).pop();
  if (latest) follow(latest);
}

function select(event) {
  const agent = event.target.closest("[data-agent]")?.dataset.agent;
  if (!observers.some((button) => button.dataset.agent === agent)) return;
  selected = agent;
  draw();
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  selected = observers.find((button) => button.textContent === link.get("agent"))?.dataset.agent ?? selected;
  shown = -1;
  jump(Number(link.get("t")) || 0);
}

const toggle = () => (animation ? pause() : play());
byId("play").addEventListener("click", toggle);
byId("scrub").addEventListener("input", (event) => jump(Number(event.target.value)));
byId("observers").addEventListener("click", select);
// Not a click: while playing, the figure is replaced between the press and the release.
byId("plan").addEventListener("pointerdown", select);
byId("timeline").addEventListener("click", (event) => {
  const row = event.target.closest("[data-time]");
  if (!row) return;
  pause();
  seek(Number(row.dataset.time));
});
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) jump(Number((frames[shown + step] ?? frames[shown]).time));
  else if (event.key === " " && !event.target.closest("button")) toggle();
  else return;
  event.preventDefault();
});
addEventListener("hashchange", followLink);
followLink();
]]
