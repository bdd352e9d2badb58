// Functions that run in the page, and read it as a user would.

// `window.shown()` then gives all that the page says about the moment.
export function addReader() {
  const text = (selector, within = document) => within.querySelector(selector)?.textContent;
  const all = (selector) => [...document.querySelectorAll(selector)];
  window.shown = () => ({
    time: text("#clock").split(" ")[0],
    isPlaying: text("#play") === "Pause",
    guard: text('#observers [aria-pressed="true"]'),
    status: text("#cards .status"),
    line: text("#timeline [aria-current] span"),
    lineCount: document.getElementById("timeline").childElementCount,
    cards: all("#cards article").map((card) => ({
      target: text("h3", card),
      mark: text("mark", card),
      why: text(".why", card),
      heard: text(".heard", card),
      memory: text(".memory", card),
      text: card.textContent,
    })),
  });
}

export const readTimeline = () =>
  [...document.querySelectorAll("#timeline button")].map((row) => [...row.children].map((part) => part.textContent));

// The address, once the page has had time to write it.
export function settledAddress() {
  return new Promise((done) => setTimeout(() => done(location.href), 400));
}

// Has the map drawn again, and gives its size and the box of each text on it.
export async function mapLabels() {
  const labels = [];
  const pen = document.getElementById("plan").getContext("2d");
  pen.fillText = (text, x, y) => {
    const size = Number(pen.font.match(/([\d.]+)px/)[1]);
    labels.push({ text, size, left: x, right: x + pen.measureText(text).width, top: y - 0.75 * size, bottom: y });
    CanvasRenderingContext2D.prototype.fillText.call(pen, text, x, y);
  };
  document.getElementById("teams").click();
  document.getElementById("teams").click();
  await new Promise(requestAnimationFrame);
  delete pen.fillText;
  return { width: pen.canvas.clientWidth, height: pen.canvas.clientHeight, labels };
}

// The red, green and blue at points of a level in "screen" axes. The address must give a view.
export async function mapColours(points) {
  await new Promise(requestAnimationFrame);
  const [x, y, span] = new URLSearchParams(location.hash.slice(1)).get("view").split(",").map(Number);
  const canvas = document.getElementById("plan");
  const scale = Math.min(canvas.width, canvas.height) / span;
  return points.map((point) => {
    const [across, down] = [canvas.width / 2 + (point[0] - x) * scale, canvas.height / 2 + (point[1] - y) * scale];
    return [...canvas.getContext("2d").getImageData(across, down, 1, 1).data.slice(0, 3)];
  });
}
