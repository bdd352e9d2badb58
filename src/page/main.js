// Starts the page, and ties its controls and keys to the replay.
import { byId, element } from "./common.js";
import { moodOf, Recording } from "./recording.js";
import { Replay } from "./replay.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 80; // pixels

function showNotice(text) {
  Object.assign(byId("notice"), { hidden: false, textContent: text });
}

function showLegend(isShown) {
  byId("legend").hidden = !isShown;
  byId("help").setAttribute("aria-expanded", isShown);
}

// The legend names the states that this recording's guards really have.
function listStateColours(guards) {
  const names = { calm: new Set(["unaware"]), wary: new Set(), alarmed: new Set() };
  for (const { states } of guards) for (const { name } of states ?? []) names[moodOf(states, name)].add(name);
  for (const [mood, states] of Object.entries(names)) {
    if (states.size > 0) byId("state-colours").append(element("i", `dot ${mood}`), [...states].join(", "));
  }
}

function listenToControls(replay) {
  const { camera, recording } = replay;
  const andDraw = (change) => () => {
    change();
    replay.draw();
  };
  const flip = (flag) => andDraw(() => Object.assign(replay.state, { [flag]: !replay.state[flag] }));
  const buttons = {
    play: () => replay.togglePlay(),
    speed: () => replay.changeSpeed(),
    "zoom-in": andDraw(() => camera.zoom(ZOOM_STEP)),
    "zoom-out": andDraw(() => camera.zoom(1 / ZOOM_STEP)),
    "zoom-all": andDraw(() => camera.showAll()),
    narrow: flip("isNarrowed"),
    teams: flip("showsTeams"),
    help: () => showLegend(byId("legend").hidden),
  };
  const keys = {
    " ": buttons.play,
    arrowleft: (event) => (event.shiftKey ? replay.stepSeconds(-1) : replay.jump(replay.state.frame - 1)),
    arrowright: (event) => (event.shiftKey ? replay.stepSeconds(1) : replay.jump(replay.state.frame + 1)),
    arrowup: () => replay.stepLine(-1),
    arrowdown: () => replay.stepLine(1),
    home: () => replay.jump(recording.first),
    end: () => replay.jump(recording.last),
    "[": () => replay.stepGuard(-1),
    "]": () => replay.stepGuard(1),
    "+": buttons["zoom-in"],
    "=": buttons["zoom-in"],
    "-": buttons["zoom-out"],
    0: buttons["zoom-all"],
    w: andDraw(() => camera.pan(0, PAN_STEP)),
    a: andDraw(() => camera.pan(PAN_STEP, 0)),
    s: andDraw(() => camera.pan(0, -PAN_STEP)),
    d: andDraw(() => camera.pan(-PAN_STEP, 0)),
    f: andDraw(() => replay.findGuard()),
    "?": buttons.help,
    escape: () => showLegend(false),
  };
  for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    // Keys with these modifiers are the browser's. AltGr is how some keyboards type a bracket.
    if (!action || ((event.altKey || event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph"))) return;
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) action(event);
  });
  // Otherwise some browsers would also click the button that has the focus. Enter still does.
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  addEventListener("pointerdown", (event) => event.target.closest("#legend, #help") || showLegend(false));

  Object.assign(byId("scrub"), { min: recording.times[recording.first], max: recording.times[recording.last] });
  byId("scrub").addEventListener("input", (event) => replay.jump(recording.frameAt(Number(event.target.value))));
  camera.listen(
    () => replay.draw(),
    (x, y) => replay.pick(x, y),
  );
  addEventListener("hashchange", () => replay.followAddress());
  new ResizeObserver(andDraw(() => camera.measure())).observe(byId("stage"));
}

function start() {
  byId("title").textContent = document.title;
  const recording = new Recording(byId("recording"));
  if (recording.wasCutShort) showNotice("Memory ran out while recording, so what came before this was dropped.");
  if (recording.last < recording.first) {
    if (!recording.wasCutShort) showNotice("Nothing has been recorded yet: the world has had no update.");
    return;
  }
  const replay = new Replay(recording);
  listStateColours(replay.guards);
  listenToControls(replay);
}

start();
