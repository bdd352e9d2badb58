// Draws one moment on the map.
import { boxesMeet, clamp, colour, figureText, freshPen, NOISE_SECONDS, percent, RADIANS } from "./common.js";
import { LevelPicture, tracePath } from "./level_picture.js";
import { findBlock } from "./views.js";

const LABEL_HEIGHT = 16;
const MOST_LABELS = 150;
const MOST_BLOCKED_LINES = 3;
const MOST_ROUTES = 8; // with more, only the chosen guard's is drawn
const LEAST_WIDTH_FOR_LAMP_NAMES = 600; // pixels

export class LevelMap {
  constructor(recording, level, camera, cast) {
    Object.assign(this, { recording, level, camera, cast, picture: new LevelPicture(level, camera) });
    this.hasDarkness = recording.ambients.some((ambient) => ambient < 1);
  }

  line(points, style, width, dash = [], isClosed = false) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour(style), lineWidth: width });
    pen.setLineDash(dash);
    pen.beginPath();
    tracePath(pen, this.camera, points, isClosed);
    pen.stroke();
    pen.setLineDash([]);
  }

  // `fill` and `stroke` may be undefined.
  disc(point, radius, fill, stroke, width = 1.5) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(...this.camera.toScreen(point), radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: colour(fill ?? "ink"), strokeStyle: colour(stroke ?? "ink"), lineWidth: width });
    if (fill) pen.fill();
    if (stroke) pen.stroke();
  }

  // Puts a text beside a point, where it is whole and covers no earlier one. If there is no such place it is left out,
  // unless it `matters`.
  label(text, point, style, matters) {
    const { pen, camera } = this;
    if (!camera.holds(point) || (this.taken.length > MOST_LABELS && !matters)) return;
    const [x, y] = camera.toScreen(point);
    const [width, gap] = [Math.min(pen.measureText(text).width, camera.width - 8), this.radius + 4];
    const boxes = [
      [x - width / 2, y + gap],
      [x + gap, y - LABEL_HEIGHT / 2],
      [x - gap - width, y - LABEL_HEIGHT / 2],
      [x - width / 2, y - gap - LABEL_HEIGHT - 8],
      [x - width / 2, y + gap + LABEL_HEIGHT + 1],
    ].map(([wantedLeft, wantedTop]) => {
      const [left, top] = [
        clamp(wantedLeft, 4, camera.width - width - 4),
        clamp(wantedTop, 2, camera.height - LABEL_HEIGHT - 2),
      ];
      return { left, top, right: left + width, bottom: top + LABEL_HEIGHT };
    });
    const box = boxes.find((tried) => !this.taken.some((other) => boxesMeet(tried, other))) ?? (matters && boxes[0]);
    if (!box) return;
    this.taken.push(box);
    let shown = text;
    for (let length = Math.min(text.length, 400); pen.measureText(shown).width > width; length--)
      shown = `${text.slice(0, length)}\u2026`;
    Object.assign(pen, { strokeStyle: colour("back"), lineWidth: 3.5, fillStyle: colour(style) });
    pen.strokeText(shown, box.left, box.top + 12);
    pen.fillText(shown, box.left, box.top + 12);
  }

  drawViews(agent, isChosen) {
    const { pen } = this;
    const looker = { blockedBy: agent.vision.blockedBy, number: agent.number, ignored: agent.ignored };
    agent.vision.zones.forEach((zone, at) => {
      pen.beginPath();
      tracePath(pen, this.camera, this.picture.outlineOf(`agent ${agent.number} ${at}`, agent, zone, looker), true);
      Object.assign(pen, { fillStyle: colour(agent.mood), strokeStyle: colour(agent.mood), lineWidth: 1 });
      pen.globalAlpha = isChosen ? 0.22 : 0.1;
      pen.fill();
      pen.globalAlpha = isChosen ? 0.85 : 0.3;
      pen.stroke();
    });
    pen.globalAlpha = 1;
  }

  drawRoutes(chosen) {
    const { routes } = this.recording;
    const areFew = routes.filter((route) => route.length > 0).length <= MOST_ROUTES;
    for (const route of areFew ? routes : [routes[chosen?.number - 1] ?? []]) {
      const stops = route.flatMap((x, at) => (at % 2 ? [] : [{ x, y: route[at + 1] }]));
      this.line(stops, "route", 1.5, [1, 6]);
    }
  }

  drawSounds(moment, chosen) {
    const { pen, recording, camera } = this;
    for (const entry of recording.entriesIn(recording.frameAt(moment.time - NOISE_SECONDS), moment.frame)) {
      const age = (moment.time - recording.times[entry.frame]) / NOISE_SECONDS;
      if (age > 1) continue;
      pen.globalAlpha = (1 - age * age) * (entry.kind === "hear" && entry.subject !== chosen?.number ? 0.5 : 1);
      if (entry.kind === "noise") {
        const radius = Math.min(entry.range * camera.scale, 1e5);
        for (const ring of [radius, radius * Math.sqrt(age)]) this.disc(entry.position, ring, undefined, "heard", 1);
        this.disc(entry.position, 3.5, "heard");
      } else if (entry.kind === "hear") {
        this.line(entry.path, "heard", entry.subject === chosen?.number ? 3 : 1.5);
        for (const corner of entry.path.slice(1, -1)) this.disc(corner, 3.5, "back", "heard");
      }
    }
    pen.globalAlpha = 1;
  }

  drawKnowledge(agent, agents, isChosen) {
    const { pen } = this;
    pen.globalAlpha = isChosen ? 1 : 0.55;
    for (const target of agent.sees) this.line([agent, agents.get(target)], agent.mood, isChosen ? 2.5 : 1.5);
    for (const memory of agent.memories) {
      if (memory.level === 0 || agent.sees.has(memory.target)) continue;
      this.line([agent, memory.position], agent.mood, 1, [4, 5]);
      this.disc(memory.position, 8, "floor", agent.mood);
      const [x, y] = this.camera.toScreen(memory.position);
      pen.fillStyle = colour(agent.mood);
      pen.fillText("?", x - pen.measureText("?").width / 2, y + 4.5);
    }
    pen.globalAlpha = 1;
  }

  // Returns the label that the obstacle needs, if any.
  drawBlockedLine({ from, to, obstacle }) {
    const block = obstacle && findBlock(obstacle, from, to);
    this.line([from, to], "blocked", 1.5, [6, 5]);
    if (!block) return undefined;
    this.line(block.outline, "blocked", 4, [], block.isClosed);
    if (!block.point) return undefined;
    this.line([from, block.point], "blocked", 2.5);
    this.disc(block.point, 4, "blocked", "back");
    return [obstacle.title, block.point, "blocked", true];
  }

  drawFigure(agent, isChosen) {
    const { pen, camera, radius } = this;
    const reach = (radius + 6) / camera.scale;
    const ahead = {
      x: agent.x + Math.cos(agent.azimuth * RADIANS) * reach,
      y: agent.y + Math.sin(agent.azimuth * RADIANS) * reach,
    };
    pen.globalAlpha = agent.isEnabled && !agent.isRemoved ? 1 : 0.35;
    this.line([agent, ahead], agent.mood, radius / 2);
    this.disc(agent, radius + (isChosen ? 1.5 : 0), agent.mood, isChosen ? "ink" : "back", 2);
    const [x, y] = camera.toScreen(agent);
    const level = agent.memories[0]?.level;
    for (const [style, share] of level > 0
      ? [
          ["edge", 1],
          [agent.mood, level],
        ]
      : []) {
      pen.fillStyle = colour(style);
      pen.fillRect(x - 2 * radius, y - radius - 10, 4 * radius * share, 5);
    }
    pen.globalAlpha = 1;
    if (this.taken.length < MOST_LABELS / 2)
      this.taken.push({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius });
  }

  drawScale() {
    const { pen, camera } = this;
    const unit = 10 ** Math.floor(Math.log10(100 / camera.scale));
    const length = unit * [5, 2, 1].find((times) => times === 1 || times * unit * camera.scale <= 100);
    Object.assign(pen, { fillStyle: colour("ink"), strokeStyle: colour("back"), lineWidth: 3.5 });
    pen.fillRect(10, camera.height - 9, length * camera.scale, 2);
    pen.strokeText(figureText(length), 10, camera.height - 14);
    pen.fillText(figureText(length), 10, camera.height - 14);
  }

  // `cards` are the chosen guard's, most important first.
  draw(moment, chosen, cards) {
    const { camera, picture } = this;
    const agents = [...moment.agents.values()];
    const pen = freshPen(camera.canvas, camera.width, camera.height);
    pen.font = "600 13px system-ui, sans-serif";
    const reach = agents.find((agent) => agent.vision)?.vision.reach ?? Infinity;
    const buttons = { left: camera.width - 130, right: camera.width, top: 0, bottom: 40 };
    const scaleBar = { left: 0, right: 60, top: camera.height - 26, bottom: camera.height };
    Object.assign(this, { pen, taken: [buttons, scaleBar], radius: clamp((reach * camera.scale) / 14, 4, 8) });

    picture.drawGround(pen, moment, this.hasDarkness);
    this.drawRoutes(chosen);
    for (const agent of agents) if (agent.vision && agent.isEnabled) this.drawViews(agent, agent === chosen);
    picture.drawObstacles(pen);
    const lamps = moment.lights.filter((light) => !light.follows && camera.holds(light));
    for (const lamp of lamps)
      this.disc(lamp, this.radius / 2 + 1, lamp.isOn ? "lamp" : undefined, lamp.isOn ? "glow" : "dim");
    this.drawSounds(moment, chosen);
    for (const agent of agents) this.drawKnowledge(agent, moment.agents, agent === chosen);
    const lines = cards.filter((card) => card.blockedLine).slice(0, MOST_BLOCKED_LINES);
    const blockLabels = lines.map((card) => this.drawBlockedLine(card.blockedLine));
    const shown = agents.filter((agent) => camera.holds(agent, -20));
    for (const agent of shown) this.drawFigure(agent, agent === chosen);

    const targets = cards.filter((card) => !card.isMinor).map((card) => moment.agents.get(card.target));
    for (const agent of new Set([chosen, ...targets, ...shown].filter(Boolean))) {
      const showsLight = targets.includes(agent) && agent.light !== undefined;
      const text = this.cast.get(agent.number).label + (showsLight ? `, ${percent(agent.light)} lit` : "");
      this.label(text, agent, "ink", agent === chosen || agent === targets[0]);
      if (agent === (targets[0] ?? chosen) && blockLabels[0]) this.label(...blockLabels[0]);
    }
    const hasRoom = this.radius === 8 && camera.width >= LEAST_WIDTH_FOR_LAMP_NAMES;
    for (const lamp of hasRoom ? lamps : []) if (lamp.name) this.label(lamp.name, lamp, "dim", false);
    this.drawScale();
  }
}
