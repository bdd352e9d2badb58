// The obstacles at any frame. src/record/obstacle_copies.h says how they are kept.
import { boxesMeet, countWhile, emptyBox, growBox, RADIANS } from "./common.js";
import { pointOf, Reader, realOf } from "./decoder.js";

const SHAPE_KINDS = ["wall", "polygon", "box", "circle", "sphere", "tiles", "terrain", "mesh"];
const OBSTACLE_FIELDS = 13;
const CIRCLE_SIDES = 48;
const INDEX_SIDE = 64; // cells of the index over the obstacles that never change

function readShape(reader, texts) {
  const shape = { key: reader.count(), name: texts[reader.count()], kind: SHAPE_KINDS[reader.count()], befores: [] };
  const number = reader.count();
  shape.title = shape.name === undefined ? `${shape.kind} #${number}` : `${shape.kind} "${shape.name}"`;
  shape.isClosed = true;
  if (shape.kind === "wall" || shape.kind === "polygon") {
    shape.isClosed = reader.count() === 1;
    shape.points = reader.list(reader.count(), () => ({ x: reader.real(), y: reader.real() }));
  } else if (shape.kind === "mesh") {
    shape.points = reader.list(reader.count(), () => reader.point());
    shape.triangles = reader.list(3 * reader.count(), () => reader.count());
  } else if (shape.kind === "tiles" || shape.kind === "terrain") {
    Object.assign(shape, { columns: reader.count(), rows: reader.count(), cellSize: reader.real() });
    shape.cells = new (shape.kind === "tiles" ? Uint8Array : Int32Array)(shape.columns * shape.rows);
    for (let at = 0, value = 0; at < shape.cells.length; ) {
      value += reader.signed();
      const end = at + reader.count();
      shape.cells.fill(value, at, end);
      at = end;
    }
  }
  return shape;
}

export function circleOutline(x, y, radius) {
  return Array.from({ length: CIRCLE_SIDES }, (_, side) => {
    const angle = (2 * Math.PI * side) / CIRCLE_SIDES;
    return { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
  });
}

const rectangleOutline = (left, top, right, bottom) => [
  { x: left, y: top },
  { x: right, y: top },
  { x: right, y: bottom },
  { x: left, y: bottom },
];

export function cellOutline(tiles, column, row, columns = 1) {
  const [x, y, size] = [tiles.x + column * tiles.cellSize, tiles.y + row * tiles.cellSize, tiles.cellSize];
  return rectangleOutline(x, y, x + columns * size, y + size);
}

function localOutline({ kind, points, width, depth, columns, rows, cellSize }) {
  if (points) return points;
  if (kind === "box") return rectangleOutline(-width / 2, -depth / 2, width / 2, depth / 2);
  if (!cellSize) return circleOutline(0, 0, width);
  const spare = kind === "terrain" ? 1 : 0;
  return rectangleOutline(0, 0, (columns - spare) * cellSize, (rows - spare) * cellSize);
}

// Gives an obstacle the fields of a row, and with them its `outline` (a mesh's vertices) and `bounds`.
function applyFields(obstacle, fields) {
  if (obstacle.fields?.every((field, at) => field === fields[at])) return false;
  const [turn, isPresent, isEnabled, height, width, depth, opacity, layer, side, owner] = fields.slice(3);
  Object.assign(obstacle, pointOf(fields, 0), { fields: [...fields], isPresent, isEnabled, layer, side, owner });
  Object.assign(obstacle, {
    height: realOf(height),
    width: realOf(width),
    depth: realOf(depth),
    isSheer: opacity < 1000,
  });
  const [cos, sin] = [Math.cos((turn / 1000) * RADIANS), Math.sin((turn / 1000) * RADIANS)];
  obstacle.outline = localOutline(obstacle).map(({ x, y, z }) => ({
    x: obstacle.x + x * cos - y * sin,
    y: obstacle.y + x * sin + y * cos,
    z: obstacle.z + (z ?? 0),
  }));
  obstacle.bounds = obstacle.outline.reduce((box, { x, y }) => growBox(box, x, y), emptyBox());
  obstacle.sections = new Map(); // see views.js
  return true;
}

export class Level {
  constructor(recording) {
    Object.assign(this, { recording, byKey: new Map(), edits: [], bounds: emptyBox() });
    this.version = 0; // goes up with any change
    this.cellVersion = 0; // and this with an edit to tiles or terrain
    const names = [undefined, ...Array.from(recording.level.children, (paragraph) => paragraph.textContent)];
    for (const reader = new Reader(recording.level.dataset.obstacles); reader.hasMore; ) {
      const obstacle = readShape(reader, names);
      obstacle.final = reader.list(OBSTACLE_FIELDS, () => reader.signed());
      this.byKey.set(obstacle.key, obstacle);
    }
    for (const clip of recording.clips) {
      for (const reader = clip.track("gone"); reader.hasMore; ) {
        const obstacle = Object.assign(readShape(reader, clip.texts), { final: new Array(OBSTACLE_FIELDS).fill(0) });
        this.byKey.set(obstacle.key, obstacle);
      }
    }
    for (const clip of recording.clips) this.readChanges(clip);
    this.editsMade = this.edits.length;
    const all = [...this.byKey.values()].sort((a, b) => a.key - b.key);
    for (const obstacle of all) {
      for (const fields of [...obstacle.befores.map((before) => before.fields), obstacle.final]) {
        applyFields(obstacle, fields);
        const { left, top, right, bottom } = obstacle.bounds;
        if (obstacle.isPresent) growBox(growBox(this.bounds, left, top), right, bottom);
      }
    }
    this.movers = all.filter((obstacle) => obstacle.befores.length > 0);
    this.fixed = all.filter((obstacle) => obstacle.befores.length === 0);
    this.terrains = all.filter((obstacle) => obstacle.kind === "terrain");
    this.index = Array.from({ length: INDEX_SIDE ** 2 }, () => []);
    for (const obstacle of this.fixed) this.visitIndex(obstacle.bounds, (cell) => cell.push(obstacle));
  }

  readChanges(clip) {
    for (const reader = clip.track("before"); reader.hasMore; ) {
      const { befores } = this.byKey.get(reader.count());
      befores.push({ start: clip.start, fields: reader.list(OBSTACLE_FIELDS, () => reader.signed()) });
    }
    for (const reader = clip.track("cells"); reader.hasMore; ) {
      const [frame, key, cell, before, after] = reader.list(5, () => reader.signed());
      this.edits.push({ frame: clip.start + frame, cells: this.byKey.get(key).cells, cell, before, after });
    }
  }

  visitIndex(box, visit) {
    const { left, top, right, bottom } = this.bounds;
    const place = (value, low, high) =>
      Math.min(Math.max(Math.floor(((value - low) / (high - low || 1)) * INDEX_SIDE), 0), INDEX_SIDE - 1);
    for (let row = place(box.top, top, bottom); row <= place(box.bottom, top, bottom); row++) {
      for (let column = place(box.left, left, right); column <= place(box.right, left, right); column++) {
        visit(this.index[row * INDEX_SIDE + column]);
      }
    }
  }

  // The obstacles that are present, and whose bounds meet a box.
  near(box) {
    const found = new Set(this.movers);
    this.visitIndex(box, (cell) => {
      for (const obstacle of cell) found.add(obstacle);
    });
    return [...found].filter((obstacle) => obstacle.isPresent && boxesMeet(obstacle.bounds, box));
  }

  goTo(frame) {
    const wanted = countWhile(this.edits, (edit) => edit.frame <= frame);
    let hasChanged = wanted !== this.editsMade;
    if (hasChanged) this.cellVersion++;
    while (this.editsMade !== wanted) {
      const isForward = this.editsMade < wanted;
      const edit = this.edits[isForward ? this.editsMade++ : --this.editsMade];
      edit.cells[edit.cell] = isForward ? edit.after : edit.before;
    }
    // One that has not yet changed in this clip is as it was before its next change.
    const { start } = this.recording.clipAt(frame);
    const moved = new Map(this.recording.rows("movers", frame).map((row) => [row.key, row.fields]));
    for (const obstacle of this.movers) {
      const next = obstacle.befores[countWhile(obstacle.befores, (before) => before.start < start)];
      if (applyFields(obstacle, moved.get(obstacle.key) ?? next?.fields ?? obstacle.final)) hasChanged = true;
    }
    if (hasChanged) this.version++;
  }
}
