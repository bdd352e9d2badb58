// Which part of the level the map shows, and how the mouse and fingers change that.
import { clamp } from "./common.js";

const MARGIN = 22; // pixels around what is fitted into the map
const LONGEST_CLICK = 6; // pixels that a pointer may move and still click

// `span` is the length that fits along the shorter side of the map, so a link shows the same area in any window.
export class Camera {
  constructor(canvas, flip, whole) {
    Object.assign(this, { canvas, flip, whole });
    this.showAll();
  }

  // Call after the map's size may have changed.
  measure() {
    this.width = Math.max(this.canvas.clientWidth, 4 * MARGIN);
    this.height = Math.max(this.canvas.clientHeight, 4 * MARGIN);
    if (this.showsAll) this.fit(this.whole);
  }

  get scale() {
    return Math.min(this.width, this.height) / this.span;
  }

  // Rounds the view to what an address keeps, which is far finer than a pixel.
  set(x, y, span) {
    const level = Math.max(this.whole.right - this.whole.left, this.whole.bottom - this.whole.top) || 1;
    this.span = Number(clamp(span, level * 1e-9, level * 50).toPrecision(5));
    const decimals = clamp(5 - Math.floor(Math.log10(this.span)), 0, 20);
    [this.x, this.y] = [x, y].map((value) => Number(value.toFixed(decimals)));
  }

  fit({ left, top, right, bottom }) {
    const pixel = Math.max((right - left) / (this.width - 2 * MARGIN), (bottom - top) / (this.height - 2 * MARGIN));
    this.set((left + right) / 2, (top + bottom) / 2, pixel * Math.min(this.width, this.height) || 10);
  }

  showAll() {
    this.showsAll = true;
    this.measure();
  }

  show(x, y, span = this.span) {
    this.showsAll = false;
    this.set(x, y, span);
  }

  toScreen({ x, y }) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.flip * this.scale + this.height / 2];
  }

  // The part of the level that is on the map.
  get box() {
    const [across, down] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return { left: this.x - across, right: this.x + across, top: this.y - down, bottom: this.y + down };
  }

  // Whether a point is on the map, and this many pixels clear of its edges.
  holds(point, margin = 0) {
    const [x, y] = this.toScreen(point);
    return x >= margin && y >= margin && x <= this.width - margin && y <= this.height - margin;
  }

  pan(dx, dy) {
    this.show(this.x - dx / this.scale, this.y - (dy * this.flip) / this.scale);
  }

  // What is under the given pixel stays there.
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.show(this.x, this.y, this.span / factor);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  // Drags pan, and the wheel and pinches zoom. A press that does not move is a click.
  listen(onMove, onClick) {
    const pointers = new Map();
    let travel = 0;
    const place = (event) => {
      const { left, top } = this.canvas.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const grip = () => {
      const [a, b = a] = pointers.values();
      return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, gap: Math.hypot(a[0] - b[0], a[1] - b[1]) };
    };
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.canvas.setPointerCapture(event.pointerId);
      travel = pointers.size > 0 ? Infinity : 0;
      pointers.set(event.pointerId, place(event));
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (!pointers.has(event.pointerId)) return;
      const before = grip();
      pointers.set(event.pointerId, place(event));
      const after = grip();
      travel += Math.hypot(after.x - before.x, after.y - before.y);
      if (travel <= LONGEST_CLICK) return;
      this.pan(after.x - before.x, after.y - before.y);
      if (before.gap > 0 && after.gap > 0) this.zoom(after.gap / before.gap, after.x, after.y);
      onMove();
    });
    this.canvas.addEventListener("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && travel <= LONGEST_CLICK) onClick(...place(event));
    });
    this.canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    const turnWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30);
      this.zoom(2 ** (-clamp(pixels, -300, 300) / (event.ctrlKey ? 100 : 300)), ...place(event));
      onMove();
    };
    this.canvas.addEventListener("wheel", turnWheel, { passive: false });
  }
}
