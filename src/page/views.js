// Works out the areas that the map tints, and where a blocked line meets its obstacle. These are only pictures: what
// was seen, and why, comes from the recording.
import { clamp, emptyBox, growBox, RADIANS } from "./common.js";
import { cellOutline, circleOutline } from "./level.js";

const HEIGHT_STEPS = 64; // as in src/record/shape_copy.c

function edgesOf(points, isClosed) {
  return points.slice(isClosed ? 0 : 1).map((point, at) => [points.at(isClosed ? at - 1 : at), point]);
}

const mix = (a, b, t) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t, z: a.z + (b.z - a.z) * t });

export function trianglesOf({ triangles, outline }) {
  return Array.from({ length: triangles.length / 3 }, (_, at) => [0, 1, 2].map((i) => outline[triangles[3 * at + i]]));
}

function spansHeight(obstacle, z) {
  return obstacle.height === 0 || (z >= obstacle.z && z <= obstacle.z + obstacle.height);
}

function cutAtHeight(obstacle, z) {
  if (obstacle.kind === "sphere") {
    const squared = obstacle.width ** 2 - (z - obstacle.z) ** 2;
    return squared > 0 ? edgesOf(circleOutline(obstacle.x, obstacle.y, Math.sqrt(squared)), true) : [];
  }
  if (obstacle.kind !== "mesh") return edgesOf(obstacle.outline, obstacle.isClosed);
  const cuts = trianglesOf(obstacle).map((corners) =>
    edgesOf(corners, true)
      .filter(([p, q]) => p.z > z !== q.z > z)
      .map(([p, q]) => mix(p, q, (z - p.z) / (q.z - p.z))),
  );
  return cuts.filter((ends) => ends.length === 2);
}

// The edges of an obstacle's cross-section. The last few are kept, since eyes mostly stay at one height.
function sectionOf(obstacle, z) {
  if (!spansHeight(obstacle, z)) return [];
  const key = obstacle.kind === "mesh" || obstacle.kind === "sphere" ? z : 0;
  if (obstacle.sections.size > 16) obstacle.sections.clear();
  if (!obstacle.sections.has(key)) obstacle.sections.set(key, cutAtHeight(obstacle, z));
  return obstacle.sections.get(key);
}

// In the next few, a ray is `from` plus t times (dx, dy), and a miss is Infinity.
function edgeHit(from, dx, dy, p, q) {
  const [ex, ey, px, py] = [q.x - p.x, q.y - p.y, p.x - from.x, p.y - from.y];
  const across = dx * ey - dy * ex;
  const [t, along] = [(px * ey - py * ex) / across, (px * dy - py * dx) / across];
  return t > 0 && along >= -1e-9 && along <= 1 + 1e-9 ? t : Infinity;
}

// The stretch of a ray, up to `most`, that lies within a box.
function clipToBox(from, dx, dy, box, most) {
  const xs = [(box.left - from.x) / (dx || 1e-30), (box.right - from.x) / (dx || 1e-30)];
  const ys = [(box.top - from.y) / (dy || 1e-30), (box.bottom - from.y) / (dy || 1e-30)];
  return [Math.max(Math.min(...xs), Math.min(...ys), 0), Math.min(Math.max(...xs), Math.max(...ys), most)];
}

function tileHit(tiles, from, dx, dy, dz, most) {
  let [t, end] = clipToBox(from, dx, dy, tiles.bounds, most);
  const size = tiles.cellSize;
  let column = clamp(Math.floor((from.x + dx * t - tiles.x) / size), 0, tiles.columns - 1);
  let row = clamp(Math.floor((from.y + dy * t - tiles.y) / size), 0, tiles.rows - 1);
  while (t <= end && column >= 0 && column < tiles.columns && row >= 0 && row < tiles.rows) {
    const tx = dx ? (tiles.x + (column + (dx > 0)) * size - from.x) / dx : Infinity;
    const ty = dy ? (tiles.y + (row + (dy > 0)) * size - from.y) / dy : Infinity;
    const next = Math.min(tx, ty);
    if (tiles.cells[row * tiles.columns + column] && next > 0) {
      if (spansHeight(tiles, from.z + dz * t) || spansHeight(tiles, from.z + dz * next)) return { t, column, row };
    }
    if (next === Infinity) break;
    if (tx < ty) column += Math.sign(dx);
    else row += Math.sign(dy);
    t = next;
  }
  return { t: Infinity };
}

function terrainHeight(terrain, x, y) {
  const { cells, columns, rows, cellSize } = terrain;
  const [u, v] = [(x - terrain.x) / cellSize, (y - terrain.y) / cellSize];
  const [column, row] = [clamp(Math.floor(u), 0, columns - 2), clamp(Math.floor(v), 0, rows - 2)];
  const along = (at) => cells[at] + (cells[at + 1] - cells[at]) * (u - column);
  const [near, far] = [along(row * columns + column), along((row + 1) * columns + column)];
  return terrain.z + ((near + (far - near) * (v - row)) * cellSize) / HEIGHT_STEPS;
}

function terrainHit(terrain, from, dx, dy, dz, most) {
  const [start, end] = clipToBox(from, dx, dy, terrain.bounds, most);
  const step = Math.max(terrain.cellSize / 2 / Math.hypot(dx, dy), (end - start) / 200);
  for (let t = start, before; t <= end && step > 0; t += step) {
    const above = from.z + dz * t - terrainHeight(terrain, from.x + dx * t, from.y + dy * t);
    if (above < 0) return before === undefined ? t : t - (step * above) / (above - before);
    before = above;
  }
  return Infinity;
}

// Half the angle, in radians, in which a cone meets the level plane through its tip; NaN if it does not.
function levelHalfAngle({ fov, verticalFov }, elevation) {
  if (verticalFov >= 0) return Math.abs(elevation) <= verticalFov / 2 ? (fov / 2) * RADIANS : Number.NaN;
  return Math.acos(Math.max(Math.cos((fov / 2) * RADIANS) / Math.cos(elevation * RADIANS), -1));
}

function shortenByEdge(rays, eye, p, q) {
  const turn = (point) => Math.atan2(point.y - eye.y, point.x - eye.x);
  const sweep = ((turn(q) - turn(p) + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
  const start = (((Math.min(sweep, 0) + turn(p) - rays.start) % (2 * Math.PI)) + 2 * Math.PI) % (2 * Math.PI);
  for (const first of [start, start - 2 * Math.PI]) {
    const last = Math.min(Math.ceil((first + Math.abs(sweep)) / rays.step), rays.list.length - 1);
    for (let at = Math.max(Math.floor(first / rays.step), 0); at <= last; at++) {
      const ray = rays.list[at];
      ray.length = Math.min(ray.length, edgeHit(eye, ray.dx, ray.dy, p, q));
    }
  }
}

// The outline of what an eye or a light reaches in one zone. `looker` has `blockedBy`, and may have `ignored` and the
// `number` of an agent whose body it looks through. `pixel` is the length that one pixel stands for.
export function viewOutline(level, eye, zone, looker, pixel) {
  const half = levelHalfAngle(zone, eye.elevation);
  if (!(half > 0 && zone.range > 0)) return [];
  const count = Math.round(clamp((half * zone.range) / pixel, 12, 720));
  const rays = { start: eye.azimuth * RADIANS - half, step: (2 * half) / count, list: [] };
  for (let at = 0; at <= count; at++) {
    const angle = rays.start + at * rays.step;
    rays.list.push({ dx: Math.cos(angle), dy: Math.sin(angle), length: zone.range });
  }
  for (const obstacle of level.near(growBox(emptyBox(), eye.x, eye.y, zone.range))) {
    if (!obstacle.isEnabled || obstacle.isSheer || looker.blockedBy?.includes(obstacle.layer) === false) continue;
    if ((obstacle.owner && obstacle.owner === looker.number) || looker.ignored?.includes(obstacle.key)) continue;
    for (const ray of obstacle.cells ? rays.list : []) {
      const line = [obstacle, eye, ray.dx, ray.dy, 0, ray.length];
      ray.length = Math.min(ray.length, obstacle.kind === "tiles" ? tileHit(...line).t : terrainHit(...line));
    }
    for (const [p, q] of obstacle.cells ? [] : sectionOf(obstacle, eye.z)) {
      const side = (q.x - p.x) * (eye.y - p.y) - (q.y - p.y) * (eye.x - p.x);
      if (!obstacle.side || obstacle.side * side > 0) shortenByEdge(rays, eye, p, q);
    }
  }
  const outline = rays.list.map(({ dx, dy, length }) => ({ x: eye.x + dx * length, y: eye.y + dy * length }));
  return half < Math.PI ? [eye, ...outline] : outline;
}

function triangleHit(from, to, [a, b, c]) {
  const minus = (p, q) => [p.x - q.x, p.y - q.y, p.z - q.z];
  const volume = (u, v, w) =>
    u[0] * (v[1] * w[2] - v[2] * w[1]) - u[1] * (v[0] * w[2] - v[2] * w[0]) + u[2] * (v[0] * w[1] - v[1] * w[0]);
  const [back, first, second, offset] = [minus(from, to), minus(b, a), minus(c, a), minus(from, a)];
  const whole = volume(back, first, second);
  const [t, u, v] = [volume(offset, first, second), volume(back, offset, second), volume(back, first, offset)];
  return Math.min(t / whole, u / whole, v / whole, 1 - (u + v) / whole) >= -1e-6 ? t / whole : Infinity;
}

// Where a line meets an obstacle, if that can be found, and the outline to highlight: of a tile map or a mesh, just
// the tile or triangle.
export function findBlock(obstacle, from, to) {
  const [dx, dy, dz] = [to.x - from.x, to.y - from.y, to.z - from.z];
  let found = { t: Infinity, outline: obstacle.outline, isClosed: obstacle.isClosed };
  if (obstacle.kind === "tiles") {
    const { t, column, row } = tileHit(obstacle, from, dx, dy, dz, 1);
    if (t <= 1) found = { t, outline: cellOutline(obstacle, column, row), isClosed: true };
  } else if (obstacle.kind === "terrain") {
    found.t = terrainHit(obstacle, from, dx, dy, dz, 1);
  } else if (obstacle.kind === "mesh") {
    found.outline = [];
    for (const corners of trianglesOf(obstacle)) {
      const t = triangleHit(from, to, corners);
      if (t < found.t) found = { t, outline: corners, isClosed: true };
    }
  } else {
    for (const [p, q] of edgesOf(obstacle.outline, obstacle.isClosed)) {
      found.t = Math.min(found.t, edgeHit(from, dx, dy, p, q));
    }
  }
  return { ...found, point: found.t <= 1 ? mix(from, to, found.t) : undefined };
}
