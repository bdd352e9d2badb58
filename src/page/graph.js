// Draws suspicion over time: a small graph for each guard, and a large one for the chosen guard.
import { clamp, colour, freshPen } from "./common.js";

const GRAPH_PADDING = 8;

function drawCurves(pen, recording, member, box, width) {
  const { times, first, last } = recording;
  const x = (frame) => box.left + ((times[frame] - times[first]) / (times[last] - times[first] || 1)) * box.width;
  const y = (level) => box.top + (1 - level) * box.height;
  const paths = { calm: new Path2D(), wary: new Path2D(), alarmed: new Path2D() };
  for (const curve of member.curves.values()) {
    curve.forEach((point, at) => {
      const from = point.isJoined
        ? curve[at - 1]
        : { frame: point.frame, level: point.frame > first ? 0 : point.level };
      paths[point.mood].moveTo(x(from.frame), y(from.level));
      paths[point.mood].lineTo(x(point.frame), y(point.level));
    });
  }
  Object.assign(pen, { fillStyle: colour("edge"), lineWidth: width });
  pen.fillRect(box.left, y(0) - 0.5, box.width, 1);
  for (const [mood, path] of Object.entries(paths)) {
    pen.strokeStyle = colour(mood);
    pen.stroke(path);
  }
}

export function drawSmallGraph(canvas, recording, member) {
  const [width, height] = [100, 14];
  drawCurves(freshPen(canvas, width, height), recording, member, { left: 0, top: 1, width, height: height - 2 }, 1.2);
}

export class Graph {
  // `onSeek` is given the time that is pressed or dragged to.
  constructor(canvas, recording, onSeek) {
    Object.assign(this, { canvas, recording, layer: document.createElement("canvas") });
    [this.start, this.end] = [recording.times[recording.first], recording.times[recording.last]];
    const seek = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const share = clamp((event.offsetX - GRAPH_PADDING) / (canvas.clientWidth - 2 * GRAPH_PADDING), 0, 1);
      onSeek(this.start + share * (this.end - this.start));
    };
    canvas.addEventListener("pointermove", seek);
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      seek(event);
    });
  }

  drawLayer(member, width, height) {
    const pen = freshPen(this.layer, width, height);
    const box = { left: GRAPH_PADDING, top: 19, width: width - 2 * GRAPH_PADDING, height: height - 24 };
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "left", fillStyle: colour("dim") });
    if (!member) return;
    pen.fillText(member.states ? "Suspicion over time" : "This guard has no awareness", box.left, 13);
    const levels = (member.states?.slice(1) ?? []).map(({ name, threshold }) => ({
      name,
      y: box.top + (1 - threshold) * box.height,
    }));
    pen.fillStyle = colour("edge");
    for (const { y } of levels) pen.fillRect(box.left, y - 0.5, box.width, 1);
    drawCurves(pen, this.recording, member, box, 2);
    // The names go over the curves, from the top down, as far as there is room.
    Object.assign(pen, { fillStyle: colour("dim"), strokeStyle: colour("floor"), lineWidth: 4, textAlign: "right" });
    let lastLabel = -Infinity;
    for (const { name, y } of levels.reverse()) {
      if (y - lastLabel < 13) continue;
      pen.strokeText(name, box.left + box.width, y - 4);
      pen.fillText(name, box.left + box.width, y - 4);
      lastLabel = y;
    }
  }

  draw(member, time) {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const key = [member?.number, member?.curves.size, width, height, devicePixelRatio].join();
    if (key !== this.layerKey) this.drawLayer(member, width, height);
    this.layerKey = key;
    const pen = freshPen(this.canvas, width, height);
    pen.drawImage(this.layer, 0, 0, width, height);
    pen.fillStyle = colour("ink");
    const share = (time - this.start) / (this.end - this.start || 1);
    pen.fillRect(GRAPH_PADDING + share * (width - 2 * GRAPH_PADDING) - 0.75, 0, 1.5, height);
  }
}
