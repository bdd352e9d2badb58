// Draws the ground, the lights and the obstacles.
import { boxesMeet, clamp, colour, emptyBox, freshPen, growBox } from "./common.js";
import { cellOutline } from "./level.js";
import { trianglesOf, viewOutline } from "./views.js";

const FILLS = { solid: "#3a465b", low: "#5b4833", sheer: "#2f805090" };

export function tracePath(pen, camera, points, isClosed) {
  points.forEach((point, at) => {
    pen[at ? "lineTo" : "moveTo"](...camera.toScreen(point));
  });
  if (isClosed && points.length > 0) pen.lineTo(...camera.toScreen(points[0]));
}

// A picture with a pixel per sample: lighter where it is higher, and shaded as if lit from the top left.
function reliefOf({ cells, columns, rows }, flip) {
  const [low, high] = cells.reduce(([a, b], cell) => [Math.min(a, cell), Math.max(b, cell)], [Infinity, -Infinity]);
  const at = (column, row) => cells[clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1)];
  const slopes = Float32Array.from(cells, (_, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    return at(column + 1, row) - at(column - 1, row) + (at(column, row + 1) - at(column, row - 1)) * flip;
  });
  const usualSlope = slopes.reduce((sum, slope) => sum + Math.abs(slope), 0) / slopes.length || 1;
  const image = new ImageData(columns, rows);
  cells.forEach((cell, place) => {
    const height = (cell - low) / (high - low || 1);
    const shade = 1 + 0.4 * Math.tanh(slopes[place] / usualSlope / 2);
    image.data.set(
      [(32 + 80 * height) * shade, (48 + 70 * height) * shade, (40 + 58 * height) * shade, 255],
      4 * place,
    );
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// Only the tiles on the map, in runs along each row. Where tiles are smaller than a pixel, a sample of them.
function traceTiles(pen, camera, tiles) {
  const { box } = camera;
  const stride = Math.max(Math.floor(0.5 / (tiles.cellSize * camera.scale)), 1);
  const place = (value, origin, count) => clamp(Math.floor((value - origin) / tiles.cellSize), 0, count - 1);
  const [first, last] = [box.left, box.right].map((x) => place(x, tiles.x, tiles.columns));
  for (let row = place(box.top, tiles.y, tiles.rows); row <= place(box.bottom, tiles.y, tiles.rows); row += stride) {
    for (let column = first; column <= last; column += stride) {
      const start = column;
      while (column <= last && tiles.cells[row * tiles.columns + column]) column += stride;
      if (column === start) continue;
      const [x, y] = camera.toScreen(cellOutline(tiles, start, row)[0]);
      const side = tiles.cellSize * camera.scale;
      pen.rect(x, y, (column - start) * side, stride * side * camera.flip);
    }
  }
}

function drawObstacle(pen, camera, obstacle) {
  const { kind } = obstacle;
  if (!obstacle.isPresent || kind === "terrain" || !boxesMeet(obstacle.bounds, camera.box)) return;
  const style = obstacle.isSheer ? "sheer" : obstacle.height > 0 ? "low" : "solid";
  pen.globalAlpha = obstacle.isEnabled ? 1 : 0.3;
  pen.strokeStyle = colour(style);
  pen.fillStyle = kind === "tiles" && style === "solid" ? colour("route") : FILLS[style];
  pen.lineWidth = kind === "wall" ? clamp(camera.scale / 6, 1.5, 4) : kind === "mesh" ? 0.6 : 1.5;
  pen.setLineDash(obstacle.isSheer ? [3, 5] : []);
  pen.beginPath();
  if (kind === "tiles") traceTiles(pen, camera, obstacle);
  else if (kind === "mesh") for (const corners of trianglesOf(obstacle)) tracePath(pen, camera, corners, true);
  else tracePath(pen, camera, obstacle.outline, obstacle.isClosed);
  if (kind !== "wall" && kind !== "mesh") pen.fill();
  if (kind === "mesh") pen.globalAlpha *= 0.5;
  if (kind !== "tiles") pen.stroke();
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

export class LevelPicture {
  constructor(level, camera) {
    Object.assign(this, { level, camera, fixedLayer: document.createElement("canvas"), outlines: new Map() });
  }

  // A zone's outline, or none if it is off the map. That of something that stands still is worked out only once.
  outlineOf(name, eye, zone, looker) {
    const { camera, level } = this;
    const furthest =
      Math.hypot(eye.x - camera.x, eye.y - camera.y) + Math.hypot(camera.width, camera.height) / camera.scale;
    const range = Math.min(zone.range, furthest);
    if (!boxesMeet(growBox(emptyBox(), eye.x, eye.y, range), camera.box)) return [];
    const key = JSON.stringify([
      eye.x,
      eye.y,
      eye.z,
      eye.azimuth,
      eye.elevation,
      range,
      zone.fov,
      zone.verticalFov,
      looker,
      camera.scale,
      level.version,
    ]);
    if (this.outlines.get(name)?.key !== key) {
      this.outlines.set(name, { key, outline: viewOutline(level, eye, { ...zone, range }, looker, 1 / camera.scale) });
    }
    return this.outlines.get(name).outline;
  }

  drawTerrain(pen, terrain) {
    const { camera, level } = this;
    if (terrain.relief?.version !== level.cellVersion) {
      terrain.relief = { version: level.cellVersion, image: reliefOf(terrain, camera.flip) };
    }
    const side = terrain.cellSize * camera.scale;
    pen.save();
    pen.globalAlpha = terrain.isEnabled ? 1 : 0.3;
    pen.translate(...camera.toScreen(terrain));
    pen.scale(side, side * camera.flip);
    const size = [terrain.columns - 1, terrain.rows - 1];
    pen.drawImage(terrain.relief.image, 0.5, 0.5, ...size, 0, 0, ...size);
    pen.restore();
  }

  drawGlow(pen, light) {
    const { camera } = this;
    const looker = { blockedBy: light.blockedBy, number: light.follows, ignored: light.ignored };
    const outline = this.outlineOf(`light ${light.number}`, light, light, looker);
    if (outline.length === 0) return;
    const [x, y] = camera.toScreen(light);
    const radius = Math.min(light.range * camera.scale, 1e6);
    const glow = pen.createRadialGradient(x, y, 0, x, y, radius);
    for (let stop = 0; stop <= 8; stop++) {
      const level = light.brightness * (1 + ((light.farGain - 1) * (stop / 8) * radius) / (light.range * camera.scale));
      const alpha = Math.round(clamp(level, 0, 1) * 255);
      glow.addColorStop(stop / 8, colour("glow") + alpha.toString(16).padStart(2, "0"));
    }
    pen.fillStyle = glow;
    pen.beginPath();
    tracePath(pen, camera, outline, true);
    pen.fill();
  }

  // `hasDarkness` says whether the ambient light is below 1 at any time.
  drawGround(pen, moment, hasDarkness) {
    const { width, height } = this.camera;
    const cover = (style, alpha) => {
      Object.assign(pen, { fillStyle: style, globalAlpha: alpha });
      pen.fillRect(0, 0, width, height);
      pen.globalAlpha = 1;
    };
    cover(hasDarkness ? "#5d6677" : colour("floor"), 1);
    for (const terrain of this.level.terrains) if (terrain.isPresent) this.drawTerrain(pen, terrain);
    if (!hasDarkness) return;
    cover("#05070c", (1 - moment.ambient) * (this.level.terrains.length > 0 ? 0.6 : 1));
    for (const light of moment.lights) {
      if (light.isOn) this.drawGlow(pen, { ...light, ignored: moment.agents.get(light.follows)?.ignored });
    }
  }

  // Those that never change are kept in a layer of their own for as long as the camera stands still.
  drawObstacles(pen) {
    const { camera, level } = this;
    const key = [
      camera.x,
      camera.y,
      camera.span,
      camera.width,
      camera.height,
      devicePixelRatio,
      level.cellVersion,
    ].join();
    if (key !== this.fixedKey) {
      const layerPen = freshPen(this.fixedLayer, camera.width, camera.height);
      for (const obstacle of level.fixed) drawObstacle(layerPen, camera, obstacle);
      this.fixedKey = key;
    }
    pen.drawImage(this.fixedLayer, 0, 0, camera.width, camera.height);
    for (const obstacle of level.movers) drawObstacle(pen, camera, obstacle);
  }
}
