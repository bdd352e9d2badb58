// What is shown, and the actions that change it.
import { addressOf, addressWriter, readAddress } from "./address.js";
import { Camera } from "./camera.js";
import { Cards } from "./cards.js";
import { addSuspicionCurves, findCast } from "./cast.js";
import { byId, clamp, element, emptyBox, growBox, reveal } from "./common.js";
import { drawSmallGraph, Graph } from "./graph.js";
import { Level } from "./level.js";
import { LevelMap } from "./map.js";
import { Timeline } from "./timeline.js";
import { viewOutline } from "./views.js";

const SPEEDS = [1, 2, 4, 0.25, 0.5];
const FOLLOW_MARGIN = 30; // pixels from the map's edge, at which the camera moves to keep the guard in view
const PICK_RADIUS = 22; // pixels

// The obstacles, every walk, and what the guards can see at the start.
function wholeLevel(recording, level, walks) {
  const box = { ...walks };
  const { left, top, right, bottom } = level.bounds;
  if (left <= right) growBox(growBox(box, left, top), right, bottom);
  level.goTo(recording.first);
  for (const agent of [...recording.agentsAt(recording.first).values()].slice(0, 100)) {
    for (const zone of agent.vision?.zones.filter(({ range }) => range < 1e12) ?? []) {
      const outline = viewOutline(level, agent, zone, { ...agent, ...agent.vision }, zone.range / 20);
      for (const { x, y } of outline) growBox(box, x, y);
    }
  }
  return box.left <= box.right ? box : growBox(emptyBox(), 0, 0, 5);
}

export class Replay {
  constructor(recording) {
    const { cast, bounds } = findCast(recording);
    const level = new Level(recording);
    Object.assign(this, { recording, cast, level, speed: 1 });
    this.camera = new Camera(byId("plan"), recording.flip, wholeLevel(recording, level, bounds));
    this.map = new LevelMap(recording, level, this.camera, cast);
    this.cards = new Cards(byId("cards"), recording, level, cast);
    this.timeline = new Timeline(byId("timeline"), recording, cast, (entry) => this.open(entry));
    this.graph = new Graph(byId("graph"), recording, (time) => this.jump(recording.frameAt(time)));
    this.guards = [...cast.values()].filter((member) => member.isObserver).sort((a, b) => a.number - b.number);
    addSuspicionCurves(recording, cast);
    for (const member of this.guards) {
      member.button = element("button", "", element("span", "", member.label));
      if (member.states) drawSmallGraph(member.button.appendChild(element("canvas")), recording, member);
      member.button.addEventListener("click", () => this.choose(member.number));
      byId("observers").append(member.button);
    }
    this.writeAddress = addressWriter(() => addressOf(recording, cast, this.state, this.camera));
    this.followAddress();
  }

  followAddress() {
    const { view, showsAll, ...state } = readAddress(this.recording, this.cast);
    this.pause();
    this.state = { ...state, guard: state.guard ?? this.guards[0]?.number };
    if (view) this.camera.show(...view);
    else this.camera.showAll();
    if (state.guard && !view && !showsAll) this.findGuard();
    this.draw();
  }

  get moment() {
    if (this.lastMoment?.frame !== this.state.frame) this.lastMoment = this.recording.moment(this.state.frame);
    return this.lastMoment;
  }

  // Undefined while the chosen guard is not in the world.
  get chosen() {
    return this.moment.agents.get(this.state.guard);
  }

  // Brings the chosen guard into view, with `others`, close enough to read. A view that is already good stays.
  findGuard(others = []) {
    const { camera, chosen } = this;
    const points = [chosen, ...others].filter(Boolean);
    if (points.length === 0) return;
    const [middle] = points;
    const reach = chosen?.vision?.reach < 1e12 ? chosen.vision.reach : 0;
    const furthest = points.reduce((most, { x, y }) => Math.max(most, Math.hypot(x - middle.x, y - middle.y)), reach);
    const isTooFar = furthest > 0 && camera.span > 4 * furthest;
    if (!isTooFar && points.every((point) => camera.holds(point, camera.showsAll ? 0 : FOLLOW_MARGIN))) return;
    const isTooNear = points.some(({ x, y }) => 2.4 * Math.hypot(x - middle.x, y - middle.y) > camera.span);
    camera.show(middle.x, middle.y, isTooFar || isTooNear ? 2.4 * furthest : camera.span);
  }

  // The camera keeps up with the chosen guard, unless the user has moved the map away from it.
  goTo(frame) {
    const { camera, recording } = this;
    const wasInView = this.chosen && camera.holds(this.chosen);
    const margin = wasInView && camera.holds(this.chosen, FOLLOW_MARGIN) ? FOLLOW_MARGIN : 0;
    Object.assign(this.state, { frame: clamp(frame, recording.first, recording.last), focus: undefined });
    const { chosen } = this;
    if (wasInView && chosen && !camera.showsAll && !camera.holds(chosen, margin)) camera.show(chosen.x, chosen.y);
  }

  jump(frame) {
    this.pause();
    this.goTo(frame);
    this.draw();
  }

  // Shows the moment of a line of the timeline, through the eyes of the guard that it is about.
  open(entry) {
    this.pause();
    this.goTo(entry.frame);
    this.state.focus = entry;
    if (this.cast.get(entry.subject)?.isObserver) {
      this.state.guard = entry.subject;
      this.findGuard(entry.path ?? [this.moment.agents.get(entry.target)]);
    } else {
      const place = entry.position ?? this.moment.agents.get(entry.target);
      if (place && !this.camera.holds(place)) this.camera.show(place.x, place.y);
    }
    this.draw();
    byId("cards").scrollTop = 0;
  }

  stepLine(step) {
    const entry = this.timeline.neighbour(this.state.frame, this.state.focus, step);
    if (entry) this.open(entry);
  }

  stepSeconds(seconds) {
    const frame = this.recording.frameAt(this.moment.time + seconds);
    this.jump(frame === this.state.frame ? frame + Math.sign(seconds) : frame);
  }

  choose(guard) {
    Object.assign(this.state, { guard, isNarrowed: true, focus: undefined });
    this.findGuard();
    this.draw();
    byId("cards").scrollTop = 0;
  }

  stepGuard(step) {
    const place = this.guards.findIndex((member) => member.number === this.state.guard);
    if (place >= 0) this.choose(this.guards.at((place + step) % this.guards.length).number);
  }

  // Chooses the guard that is nearest to a pixel of the map, if one is near.
  pick(x, y) {
    let [nearest, least] = [undefined, PICK_RADIUS];
    for (const agent of this.moment.agents.values()) {
      const [atX, atY] = this.camera.toScreen(agent);
      const distance = Math.hypot(atX - x, atY - y);
      if (distance < least && this.cast.get(agent.number).isObserver) [nearest, least] = [agent, distance];
    }
    if (nearest) this.choose(nearest.number);
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.animation = undefined;
    byId("play").textContent = "Play";
  }

  togglePlay() {
    const { recording } = this;
    if (this.animation) {
      this.jump(this.state.frame);
      return;
    }
    if (this.state.frame === recording.last) this.jump(recording.first);
    let [time, before] = [this.moment.time, undefined];
    const tick = (now) => {
      time += (Math.min(now - (before ?? now), 250) / 1000) * this.speed;
      before = now;
      this.goTo(Math.max(recording.frameAt(time), this.state.frame));
      if (this.state.frame === recording.last) this.pause();
      else this.animation = requestAnimationFrame(tick);
      this.draw();
      this.drawPictures();
    };
    this.animation = requestAnimationFrame(tick);
    byId("play").textContent = "Pause";
  }

  changeSpeed() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    byId("speed").textContent = `${this.speed}\u00d7`;
  }

  drawGuards() {
    for (const { number, button } of this.guards) {
      const mood = this.moment.agents.get(number)?.mood ?? "minor";
      if (button.className !== mood) button.className = mood;
      const isChosen = number === this.state.guard;
      if (button.getAttribute("aria-pressed") === String(isChosen)) continue;
      button.setAttribute("aria-pressed", isChosen);
      if (isChosen) reveal(byId("observers"), button);
    }
  }

  // These take longest, so they are drawn only once per frame of the screen.
  drawPictures() {
    cancelAnimationFrame(this.pictureRequest);
    this.pictureRequest = undefined;
    this.map.draw(this.moment, this.chosen, this.shownCards);
    this.graph.draw(this.cast.get(this.state.guard), this.moment.time);
  }

  draw() {
    const { state, moment, chosen, recording } = this;
    this.level.goTo(state.frame);
    const cards = this.cards.gather(moment, chosen, state.focus);
    this.shownCards = cards;
    this.pictureRequest ??= requestAnimationFrame(() => this.drawPictures());
    this.drawGuards();
    this.timeline.filter(state.isNarrowed ? state.guard : undefined, state.showsTeams);
    this.timeline.show(state.frame, state.focus);
    this.cards.show(moment, chosen, cards);
    byId("narrow").setAttribute("aria-pressed", state.isNarrowed);
    byId("teams").setAttribute("aria-pressed", state.showsTeams);
    byId("scrub").value = moment.time;
    byId("clock").value = `${moment.time.toFixed(2)} / ${recording.times[recording.last].toFixed(2)} s`;
    this.writeAddress();
  }
}
