// Drives headless Chromium through a pipe, with real input events and no package besides Node's own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addReader } from "./reading.mjs";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []), // the sandbox cannot start as root
];
const KEY_CODES = { " ": 32, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Escape: 27 };
export const [ALT, SHIFT] = [1, 8];

export class Browser {
  static async start() {
    const browser = new Browser();
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.sessionId = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log"]) await browser.send(`${domain}.enable`);
    return browser;
  }

  constructor() {
    this.profile = mkdtempSync(join(tmpdir(), "perception-chromium-"));
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.process = spawn("chromium", [...FLAGS, `--user-data-dir=${this.profile}`], { stdio });
    Object.assign(this, { lastId: 0, waiting: new Map(), problems: [] });
    let unread = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  // `problems` gathers uncaught errors, and whatever the page's security policy refused.
  receive({ id, method, params, result, error }) {
    if (id) this.waiting.get(id)[error ? "reject" : "resolve"](error ? new Error(error.message) : result);
    if (method === "Page.loadEventFired") this.onLoad();
    if (method === "Runtime.exceptionThrown") this.problems.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded" && params.entry.level === "error") this.problems.push(params.entry.text);
  }

  onLoad() {}

  send(method, params = {}) {
    const id = ++this.lastId;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  async close() {
    this.sessionId = undefined;
    this.send("Browser.close");
    await once(this.process, "exit");
    rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }

  // Calls a function in the page. It sees nothing of this program but its arguments.
  async run(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const reply = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply.result.value;
  }

  drawn() {
    return this.run(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  }

  // Loads the page afresh, even if only the part after # is new. Gives the milliseconds until it was drawn.
  async open(address) {
    for (const url of ["about:blank", address]) {
      const loaded = new Promise((resolve) => Object.assign(this, { onLoad: resolve }));
      await this.send("Page.navigate", { url });
      await loaded;
    }
    await this.drawn();
    await this.run(addReader);
    return this.run(() => performance.now());
  }

  shown() {
    return this.run(() => window.shown());
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: width < 900,
    });
  }

  // The middle of an element, once it has been scrolled into view.
  placeOf(selector) {
    return this.run((wanted) => {
      const found = document.querySelector(wanted);
      found.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { x, y, width, height } = found.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, selector);
  }

  mouse(type, place, more = { button: "left", clickCount: 1 }) {
    return this.send("Input.dispatchMouseEvent", { type, ...place, ...more });
  }

  async click(selector) {
    const place = await this.placeOf(selector);
    await this.mouse("mousePressed", place);
    await this.mouse("mouseReleased", place);
  }

  async press(key, modifiers = 0) {
    const event = { key, modifiers, windowsVirtualKeyCode: KEY_CODES[key] };
    await this.send("Input.dispatchKeyEvent", { ...event, type: "keyDown", text: key.length === 1 ? key : undefined });
    await this.send("Input.dispatchKeyEvent", { ...event, type: "keyUp" });
  }

  // Puts fingers down at the first list of places, moves them to the second, and lifts them.
  async swipe(from, to) {
    const steps = { touchStart: from, touchMove: to, touchEnd: [] };
    for (const [type, places] of Object.entries(steps)) {
      await this.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((place, id) => ({ ...place, id })) });
    }
  }

  async screenshot(path) {
    writeFileSync(path, (await this.send("Page.captureScreenshot")).data, "base64");
  }
}
