// The recording that the page holds, as src/record/page.c wrote it. A frame is one update, and frames count from the
// first of the first clip. Points are in the core's axes, where z is up.
import { clamp, countWhile } from "./common.js";
import { figureOf, pointOf, Reader, realOf, TableReader } from "./decoder.js";

// The width of each table, and how many of its fields are smooth: see the headers of src/record.
const TABLES = {
  agents: [13, 6],
  lights: [14, 5],
  contacts: [0, 0],
  looks: [18, 12],
  memories: [8, 5],
  movers: [13, 4],
};
const ENTRY_KINDS = ["leave", "enter", "hide", "reveal", "hear", "state", "noise", "restore", "load"];
const EARLY_ORDERS = { restore: 0.25, load: 0.25, noise: 0.75 }; // events count from 1, and log lines go between
const SENSES = ["sight", "hearing", "alert"];
const FIRST_KEY_WITH_NO_TARGET = 2 ** 40;

function poseOf([x, y, azimuth, z, elevation]) {
  return { x: realOf(x), y: realOf(y), z: realOf(z), azimuth: azimuth / 1e5, elevation: elevation / 1e5 };
}

function readVision(reader) {
  const vision = { reach: reader.real(), interval: reader.real(), allies: reader.count(), isFlat: reader.count() };
  vision.blockedBy = reader.layers();
  vision.zones = [];
  while (reader.hasMore) vision.zones.push({ range: reader.real(), fov: reader.real(), verticalFov: reader.real() });
  return vision;
}

function readAll(reader, read) {
  const items = [];
  while (reader.hasMore) items.push(read());
  return items;
}

class Clip {
  constructor(section, start) {
    this.section = section;
    this.start = start;
    this.texts = [undefined, ...Array.from(section.children, (paragraph) => paragraph.textContent)];
    this.parsed = new Map();
  }

  track(name) {
    return new Reader(this.section.dataset[name]);
  }

  table(name) {
    return new TableReader(this.section.dataset[name], ...TABLES[name]);
  }

  // What a text of numbers stands for.
  parse(kind, number, read) {
    const key = `${kind} ${number}`;
    if (number && !this.parsed.has(key)) this.parsed.set(key, read(new Reader(this.texts[number])));
    return this.parsed.get(key);
  }

  agentOf({ key, fields }) {
    const [light, lastLook, flags, name, vision, awareness, ignored, team] = fields.slice(5);
    return {
      ...poseOf(fields),
      number: key,
      name: this.texts[name],
      light: light < 0 ? undefined : light / 100,
      lastLook,
      isEnabled: (flags & 1) !== 0,
      isRemoved: (flags & 2) !== 0,
      hears: (flags & 4) !== 0,
      isWatched: (flags & 8) !== 0,
      team,
      vision: this.parse("vision", vision, readVision),
      states: this.parse("states", awareness, (reader) =>
        readAll(reader, () => ({ name: this.texts[reader.count()], threshold: reader.real() })),
      ),
      ignored: this.parse("ignored", ignored, (reader) => readAll(reader, () => reader.count())),
    };
  }

  lightOf({ subkey, fields }) {
    const [brightness, range, farGain, fov, verticalFov] = fields.slice(5, 10).map(realOf);
    const [isOn, follows, name, layers] = fields.slice(10);
    const blockedBy = this.parse("layers", layers, (reader) => reader.layers());
    const own = { number: subkey, brightness, range, farGain, fov, verticalFov, isOn, follows, blockedBy };
    return { ...poseOf(fields), ...own, name: this.texts[name] };
  }

  lookOf({ subkey, fields }) {
    const [sentence, verdict, obstacle] = fields.slice(12);
    return {
      target: subkey,
      figures: fields.slice(0, 12).map(figureOf),
      sentence: this.texts[sentence],
      verdict: this.texts[verdict],
      obstacle,
      offset: pointOf(fields, 15),
    };
  }

  memoryOf({ key, subkey, fields }) {
    const [perceivedAt, state, sense, name] = fields.slice(4);
    return {
      observer: key,
      key: subkey,
      target: subkey < FIRST_KEY_WITH_NO_TARGET ? subkey : 0,
      level: fields[0] / 1000,
      position: pointOf(fields, 1),
      perceivedAt: perceivedAt / 100,
      state: this.texts[state],
      sense: SENSES[sense],
      name: this.texts[name],
    };
  }

  readEntry(reader) {
    const text = () => this.texts[reader.count()];
    const entry = { frame: this.start + reader.count(), kind: ENTRY_KINDS[reader.count()] };
    Object.assign(entry, { subject: reader.count(), subjectName: text(), target: reader.count(), targetName: text() });
    if (entry.kind === "noise") Object.assign(entry, { position: reader.point(), range: reader.real() });
    if (entry.kind === "state") Object.assign(entry, { state: text(), oldState: text() });
    if (entry.kind === "hide" || entry.kind === "reveal") entry.team = text();
    if (entry.kind === "hear") {
      Object.assign(entry, { distance: reader.real(), pathLength: reader.real(), strength: reader.real() });
      entry.path = reader.list(reader.count(), () => reader.point()).reverse();
    }
    return entry;
  }
}

// "calm" while unaware, "alarmed" in the highest of an agent's states, and "wary" between.
export function moodOf(states, state) {
  const place = states?.findIndex(({ name }) => name === state) ?? 0;
  if (state === undefined || state === "unaware" || place === 0) return "calm";
  return place > 0 && states[place].threshold >= states.at(-1).threshold ? "alarmed" : "wary";
}

export class Recording {
  constructor(template) {
    const settings = new Reader(template.dataset.settings);
    const [firstKept, axes, hasWatch, wasCutShort] = settings.list(4, () => settings.count());
    Object.assign(this, { hasWatch, wasCutShort, clips: [], times: [], ambients: [], readers: {} });
    this.flip = axes % 2 ? -1 : 1; // -1 where the second ground axis runs up the page
    this.isYUp = axes >= 2;
    this.routes = JSON.parse(template.dataset.routes);
    this.level = template.content.querySelector("figure");
    for (const section of template.content.querySelectorAll("section")) {
      const clip = new Clip(section, this.times.length);
      for (const frames = clip.track("frames"); frames.hasMore; ) {
        this.times.push(frames.count() / 1e6);
        this.ambients.push(frames.count() / 1e3);
      }
      clip.end = this.times.length;
      this.clips.push(clip);
    }
    this.skipped = this.clips[0]?.track("first").count() ?? firstKept; // frames before the first clip
    this.first = firstKept - this.skipped;
    this.last = this.times.length - 1;
    this.entries = this.readEntries(template.content.querySelectorAll("q"));
  }

  // Events, noises and log lines, in the order that the game met them.
  readEntries(logLines) {
    const entries = this.clips.flatMap((clip) => {
      const reader = clip.track("events");
      return readAll(reader, () => clip.readEntry(reader));
    });
    entries.forEach((entry, at) => {
      const before = entries[at - 1]?.frame === entry.frame ? Math.floor(entries[at - 1].order) : 0;
      entry.order = EARLY_ORDERS[entry.kind] ?? before + 1;
    });
    for (const line of logLines) {
      const reader = new Reader(line.dataset.at);
      const frame = reader.count() - this.skipped;
      const order = frame > this.last ? Number.MAX_SAFE_INTEGER : reader.count() + 0.5;
      entries.push({ kind: "log", frame: Math.min(frame, this.last), order, text: line.textContent });
    }
    return entries.filter(({ frame }) => frame >= this.first).sort((a, b) => a.frame - b.frame || a.order - b.order);
  }

  clipAt(frame) {
    return this.clips[countWhile(this.clips, (clip) => clip.end <= frame)];
  }

  // The last frame that is not after a time.
  frameAt(time) {
    return clamp(countWhile(this.times, (at) => at <= time + 1e-6) - 1, this.first, this.last);
  }

  // The entries of the frames from `first` to `last`.
  entriesIn(first, last) {
    const before = (frame) => countWhile(this.entries, (entry) => entry.frame < frame);
    return this.entries.slice(before(first), before(last + 1));
  }

  // The rows are valid until the same reader is asked for another frame.
  rows(table, frame, readerName = table) {
    const clip = this.clipAt(frame);
    let reader = this.readers[readerName];
    if (reader?.clip !== clip || clip.start + reader.framesRead > frame + 1) {
      reader = Object.assign(clip.table(table), { clip });
      this.readers[readerName] = reader;
    }
    while (clip.start + reader.framesRead <= frame) reader.next();
    return reader.rows;
  }

  agentsAt(frame, readerName = "agents") {
    const clip = this.clipAt(frame);
    return new Map(this.rows("agents", frame, readerName).map((row) => [row.key, clip.agentOf(row)]));
  }

  // All that the map shows of one frame, but for the obstacles.
  moment(frame) {
    const clip = this.clipAt(frame);
    const agents = this.agentsAt(frame);
    for (const agent of agents.values()) Object.assign(agent, { sees: new Set(), memories: [] });
    for (const { key, subkey } of this.rows("contacts", frame)) agents.get(key).sees.add(subkey);
    for (const row of this.rows("memories", frame)) agents.get(row.key).memories.push(clip.memoryOf(row));
    for (const agent of agents.values()) {
      agent.memories.sort((a, b) => b.level - a.level);
      const hasSenses = agent.vision || agent.hears || agent.states;
      agent.mood = hasSenses ? moodOf(agent.states, agent.memories[0]?.state) : "quarry";
    }
    const lights = this.rows("lights", frame).map((row) => clip.lightOf(row));
    return { frame, time: this.times[frame], ambient: this.ambients[frame], agents, lights };
  }

  // An observer's last look as of a moment. `frame` and `agents` are of that look, if the page still holds it.
  lastLook(moment, observer) {
    const clip = this.clipAt(moment.frame);
    const rows = this.rows("looks", moment.frame).filter((row) => row.key === observer.number);
    const looks = new Map(rows.map((row) => [row.subkey, clip.lookOf(row)]));
    if (observer.lastLook === 0) return { looks, frame: moment.frame, agents: moment.agents };
    const frame = observer.lastLook - 1 - this.skipped;
    return observer.lastLook < 0 || frame < 0 ? { looks } : { looks, frame, agents: this.agentsAt(frame, "looked at") };
  }
}
