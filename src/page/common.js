// Small helpers that several parts of the page use.

export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const RADIANS = Math.PI / 180;
export const NOISE_SECONDS = 1.5; // for which a noise stays on show

const colours = {};

// One of the colours at the top of style.css.
export function colour(name) {
  colours[name] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return colours[name];
}

// Strings among the children become text, never markup.
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// As the sentences of `explain` show a number.
export function figureText(number, digits = 5) {
  return Number.isFinite(number) ? String(Number(number.toPrecision(digits))) : "infinity";
}

// How many items at the start of a sorted list pass the test.
export function countWhile(list, test) {
  let low = 0;
  for (let high = list.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const emptyBox = () => ({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });

export function growBox(box, x, y, margin = 0) {
  box.left = Math.min(box.left, x - margin);
  box.right = Math.max(box.right, x + margin);
  box.top = Math.min(box.top, y - margin);
  box.bottom = Math.max(box.bottom, y + margin);
  return box;
}

export const boxesMeet = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;

// Sizes a canvas for the screen's pixels, clears it, and gives a pen that draws in CSS pixels.
export function freshPen(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const [across, down] = [width, height].map((size) => Math.max(Math.round(size * devicePixelRatio), 1));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return Object.assign(pen, { globalAlpha: 1, lineJoin: "round", lineCap: "round" });
}

// Scrolls a list, and nothing around it, so that one of its items is in view.
export function reveal(list, item) {
  const [top, left] = [item.offsetTop - list.scrollTop, item.offsetLeft - list.scrollLeft];
  if (top < 0 || top + item.offsetHeight > list.clientHeight) {
    list.scrollTop = item.offsetTop - Math.max(list.clientHeight - item.offsetHeight, 0) / 2;
  }
  if (left < 0 || left + item.offsetWidth > list.clientWidth) {
    list.scrollLeft = item.offsetLeft - (list.clientWidth - item.offsetWidth) / 2;
  }
}
