// What takes one pass over the whole recording to find: who is in it, where they go, and how suspicious they get.
import { emptyBox, growBox } from "./common.js";
import { realOf } from "./decoder.js";
import { moodOf } from "./recording.js";

const FRAMES_PER_SAMPLE = 16; // of positions, for the bounds

function noteAgent(cast, agent) {
  const member = cast.get(agent.number) ?? { number: agent.number, curves: new Map() };
  member.name = agent.name ?? member.name;
  member.isObserver ||= Boolean(agent.vision || agent.hears || agent.states);
  member.states = agent.states ?? member.states;
  cast.set(agent.number, member);
}

// The page and its address call each agent by a label that no other has.
function giveLabels(cast) {
  const uses = new Map();
  for (const { name } of cast.values()) uses.set(name, (uses.get(name) ?? 0) + 1);
  for (const member of cast.values()) {
    const isUnique = member.name && uses.get(member.name) === 1;
    member.label = isUnique ? member.name : `${member.name || "agent"} #${member.number}`;
  }
}

// `cast` has each agent by its number, and `bounds` holds their walks and what they can see at the start.
export function findCast(recording) {
  const cast = new Map();
  const bounds = emptyBox();
  for (const clip of recording.clips) {
    const table = clip.table("agents");
    for (let frame = clip.start; frame < clip.end; frame++) {
      const rows = table.next();
      if (frame < recording.first) continue;
      const isSample = frame % FRAMES_PER_SAMPLE === 0 || frame === clip.end - 1;
      for (const row of rows) {
        if (isSample || !row.isNoted) growBox(bounds, realOf(row.fields[0]), realOf(row.fields[1]));
        if (frame === clip.end - 1 || !row.isNoted) noteAgent(cast, clip.agentOf(row));
        row.isNoted = true;
      }
    }
  }
  giveLabels(cast);
  return { cast, bounds };
}

// Gives each member of the cast a curve for each of its memories: a list of { frame, level, mood }, with a point
// wherever the level stops changing steadily.
export function addSuspicionCurves(recording, cast) {
  for (const clip of recording.clips) {
    const table = clip.table("memories");
    for (let frame = clip.start; frame < clip.end; frame++) {
      for (const row of table.next()) {
        const member = cast.get(row.key);
        if (!member || frame < recording.first) continue;
        if (!member.curves.has(row.subkey)) member.curves.set(row.subkey, []);
        const mood = row.state === row.fields[5] ? row.mood : moodOf(member.states, clip.texts[row.fields[5]]);
        Object.assign(row, { mood, state: row.fields[5] });
        extendCurve(member.curves.get(row.subkey), frame, row.fields[0] / 1000, mood);
      }
    }
  }
}

function extendCurve(curve, frame, level, mood) {
  const [last, before] = [curve.at(-1), curve.at(-2)];
  const isJoined = last?.frame === frame - 1;
  if (isJoined && last.isJoined && last.mood === mood && before.mood === mood) {
    // The first step of a stretch sets its slope, and the stretch ends once the level strays from that line.
    const forecast = before.level + last.slope * (frame - before.frame);
    if (Math.abs(forecast - level) < 0.004) {
      Object.assign(last, { frame, level });
      return;
    }
  }
  curve.push({ frame, level, mood, isJoined, slope: isJoined ? level - last.level : 0 });
}
