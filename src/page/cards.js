// Says what the chosen guard knows of each target at one moment, and why.
import { element, figureText, NOISE_SECONDS, percent, RADIANS } from "./common.js";
import { moodOf } from "./recording.js";
import { entryText } from "./timeline.js";

// Nearest to being seen first.
const VERDICTS = [
  "visible",
  "max_targets",
  "too_dark",
  "too_faint",
  "rule",
  "blocked",
  "outside_fov",
  "invisible",
  "out_of_range",
  "filtered",
];
const MOST_CARDS = 40;
const MOST_UNEXPLAINED = 3; // cards for targets of which no look was kept

const verdictWords = (verdict) =>
  ({ visible: "in sight", max_targets: "over max_targets" })[verdict] ?? verdict.replaceAll("_", " ");
const offsetBetween = (from, to) => [to.x - from.x, to.y - from.y, to.z - from.z];

function angleFromAhead(observer, target) {
  const [azimuth, elevation] = [observer.azimuth * RADIANS, observer.elevation * RADIANS];
  const [a, b, c] = [
    Math.cos(azimuth) * Math.cos(elevation),
    Math.sin(azimuth) * Math.cos(elevation),
    Math.sin(elevation),
  ];
  const [x, y, z] = offsetBetween(observer, target);
  return Math.atan2(Math.hypot(b * z - c * y, c * x - a * z, a * y - b * x), a * x + b * y + c * z) / RADIANS;
}

// Fills in the marks that src/record/looks.c leaves in a sentence.
function lookSentence(look, observer, target, obstacle) {
  const title = ({ name, number }) => (name === undefined ? `agent #${number}` : `agent "${name}"`);
  const figures = [...look.figures];
  const marks = {
    o: () => title(observer),
    t: () => title(target),
    b: () => obstacle?.title ?? "an obstacle",
    d: () => figureText(Math.hypot(...offsetBetween(observer, target))),
    a: () => figureText(angleFromAhead(observer, target)),
    n: () => figureText(figures.shift()),
  };
  return look.sentence.replace(/%(.)/g, (_, mark) => marks[mark]?.() ?? mark);
}

export class Cards {
  constructor(list, recording, level, cast) {
    Object.assign(this, { list, recording, level, cast });
  }

  // Why no look at a target was kept, which is then all that can be said.
  explainAbsence(observer, target, last) {
    const [from, to] = [last.agents?.get(observer.number), last.agents?.get(target.number)];
    if (this.recording.hasWatch && !target.isWatched)
      return { mark: "not watched", text: "The recording does not watch this target." };
    if (!from?.vision || !to) return { mark: "no look yet", text: "No look at this target has been recorded yet." };
    if (!from.isEnabled || !to.isEnabled || to.isRemoved)
      return { verdict: "filtered", text: "One of the two is disabled or removed." };
    if (from.team && from.team === to.team && !from.vision.allies)
      return { verdict: "filtered", text: "Both are in the same team." };
    const distance = Math.hypot(...offsetBetween(from, to).slice(0, from.vision.isFlat ? 2 : 3));
    if (distance <= from.vision.reach)
      return { verdict: "filtered", text: "Its vision does not look for this target." };
    return {
      verdict: "out_of_range",
      text: `It is ${figureText(distance)} away, and the longest range is ${figureText(from.vision.reach)}.`,
    };
  }

  // The contacts say whether a target is seen. A look that was held over from an earlier update may no longer agree.
  explainSight(moment, observer, target, last) {
    const [look, isSeen] = [last.looks.get(target.number), observer.sees.has(target.number)];
    if (isSeen && look?.verdict !== "visible") return { verdict: "visible" };
    if (!isSeen && look?.verdict === "visible")
      return {
        mark: "lost",
        text: "Sight of it has ended since the last look, as when a target is disabled or removed.",
      };
    if (!look) return { ...this.explainAbsence(observer, target, last), isUnexplained: true };
    const [from, to] = [observer, target].map((agent) => (last.agents ?? moment.agents).get(agent.number) ?? agent);
    const obstacle = this.level.byKey.get(look.obstacle);
    const sight = { verdict: look.verdict, text: lookSentence(look, from, to, obstacle) };
    if (look.verdict !== "blocked") return sight;
    const point = { x: to.x + look.offset.x, y: to.y + look.offset.y, z: to.z + look.offset.z };
    return { ...sight, blockedLine: { from, to: point, obstacle: obstacle?.isPresent ? obstacle : undefined } };
  }

  // Adds what the guard has just heard, and its events of this very update.
  addEntries(moment, observer, cardFor) {
    const { recording } = this;
    for (const entry of recording.entriesIn(recording.frameAt(moment.time - NOISE_SECONDS), moment.frame)) {
      const [isNow, age] = [entry.frame === moment.frame, moment.time - recording.times[entry.frame]];
      if (entry.subject !== observer.number || !(isNow || (entry.kind === "hear" && age <= NOISE_SECONDS))) continue;
      // An event does not say which memory of a noise it is about, so the likeliest is taken.
      const misfit = (memory) =>
        entry.kind === "state"
          ? Number(memory.state !== entry.state)
          : Math.hypot(...offsetBetween(memory.position, entry.path[0]));
      const noises = entry.target ? [] : observer.memories.filter((memory) => !memory.target);
      const key = entry.target || (noises.sort((a, b) => misfit(a) - misfit(b))[0]?.key ?? "noise");
      const card = cardFor(key, entry.target, entry.targetName);
      if (isNow) card.entries.push(entry);
      if (entry.kind === "hear") card.heard = { ...entry, age };
    }
  }

  // The cards of a guard, most important first. `focus` is a line of the timeline, whose card comes before all.
  gather(moment, observer, focus) {
    if (!observer) return [];
    const last = this.recording.lastLook(moment, observer);
    const cards = new Map();
    const cardFor = (key, target, name) => {
      const label = target ? (this.cast.get(target)?.label ?? name ?? `agent #${target}`) : "a noise";
      if (!cards.has(key)) cards.set(key, { target, label, entries: [] });
      return cards.get(key);
    };
    for (const memory of observer.memories) cardFor(memory.key, memory.target, memory.name).memory = memory;
    this.addEntries(moment, observer, cardFor);
    for (const target of moment.agents.values()) {
      if (target === observer || !(observer.vision || last.looks.has(target.number))) continue;
      const distance = Math.hypot(...offsetBetween(observer, target));
      Object.assign(cardFor(target.number, target.number), this.explainSight(moment, observer, target, last), {
        distance,
        light: target.light,
      });
    }
    for (const card of cards.values()) {
      const isKnown = card.memory || card.heard || card.entries.length > 0 || card.verdict === "visible";
      const place = card.verdict ? VERDICTS.indexOf(card.verdict) : VERDICTS.length - 1.5;
      card.isMinor = !isKnown && place >= VERDICTS.indexOf("out_of_range");
      card.isFocus = card.entries.includes(focus);
      // What has no senses is most likely the player, and matters more than a fellow guard.
      const isFellow = Boolean(this.cast.get(card.target)?.isObserver);
      const isFiltered = card.isMinor && card.verdict === "filtered";
      card.rank = [
        !card.isFocus,
        isFiltered,
        card.isMinor,
        isFellow,
        card.verdict !== "visible",
        -(card.memory?.level ?? 0),
        place,
        card.distance ?? 0,
      ];
    }
    const sorted = [...cards.values()].sort((a, b) => a.rank.map((value, at) => value - b.rank[at]).find(Boolean) ?? 0);
    this.lookFrame = last.frame;
    return sorted;
  }

  article(card, moment, observer) {
    const { memory, heard } = card;
    const mood = card.isMinor ? "minor" : moodOf(observer.states, memory?.state);
    const fallback = heard || memory?.sense === "hearing" ? "heard" : memory ? "recalled" : "forgotten";
    const mark = card.verdict ? verdictWords(card.verdict) : (card.mark ?? fallback);
    const parts = [element("h3", "", card.label), element("mark", card.blockedLine ? "blocked" : "", mark)];
    for (const entry of card.entries)
      parts.push(element("p", "now", `Now: ${entryText(entry, this.recording, this.cast)}`));
    if (card.text)
      parts.push(
        element("p", "why", (this.lookFrame < moment.frame && card.verdict ? "At its last look: " : "") + card.text),
      );
    if (heard) {
      const corners = heard.path.length - 2;
      const way = corners ? `around ${corners} corner${corners > 1 ? "s" : ""}` : "in a straight line";
      const figures = `${figureText(heard.pathLength, 4)} long, at strength ${figureText(heard.strength, 3)}`;
      parts.push(element("small", "heard", `heard ${heard.age.toFixed(1)} s ago, by a path ${way}, ${figures}`));
    }
    if (memory) {
      const level = element("i");
      level.style.width = percent(memory.level);
      const age = Math.max(moment.time - memory.perceivedAt, 0).toFixed(1);
      parts.push(
        element("div", "meter", level),
        element("small", "memory", `${memory.state}, ${percent(memory.level)}; last by ${memory.sense}, ${age} s ago`),
      );
    }
    if (card.light < 1 && card.verdict !== "filtered")
      parts.push(element("small", "", `in ${percent(card.light)} light`));
    return element("article", mood + (card.isFocus ? " focus" : ""), ...parts);
  }

  // What applies to all of a guard's cards, if anything does.
  status(moment, observer) {
    if (!observer) return this.cast.size > 0 ? "No guard is chosen, or it is not in the world at this moment." : "";
    if (observer.isRemoved || !observer.isEnabled)
      return `This guard is ${observer.isRemoved ? "removed" : "disabled"}.`;
    if (!observer.vision) return "This agent has no vision.";
    if (this.lookFrame === moment.frame) return "";
    const cause =
      observer.vision.interval > 0
        ? `it looks every ${figureText(observer.vision.interval)} s`
        : "the update's budget left it out";
    const when =
      this.lookFrame === undefined
        ? "not recorded"
        : `${(moment.time - this.recording.times[this.lookFrame]).toFixed(2)} s ago`;
    return `It is not looking now: ${cause}. Its last look was ${when}.`;
  }

  show(moment, observer, cards) {
    let unexplained = 0;
    const shown = cards
      .filter((card) => !(card.isMinor && card.isUnexplained) || ++unexplained <= MOST_UNEXPLAINED)
      .slice(0, MOST_CARDS);
    const parts = shown.map((card) => this.article(card, moment, observer));
    const status = this.status(moment, observer);
    if (status) parts.unshift(element("p", "status minor", status));
    if (cards.length > shown.length)
      parts.push(element("small", "", `and ${cards.length - shown.length} more, which matter less`));
    this.list.replaceChildren(...parts);
  }
}
