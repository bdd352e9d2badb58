// The list of events, noises and log lines.
import { clamp, countWhile, element, figureText, reveal } from "./common.js";

const GAME_KINDS = ["log", "restore", "load"]; // of entries that are about no guard in particular
const MOST_ROWS = 1500; // at a time; a longer list shows those around the current one

function placeText({ x, y, z }, isYUp) {
  const coordinates = isYUp ? [x, z, y] : [x, y, z];
  return `(${coordinates
    .slice(0, coordinates[2] ? 3 : 2)
    .map((value) => figureText(value, 6))
    .join(", ")})`;
}

const detourText = ({ path, pathLength }) =>
  path.length > 2 ? `, ${figureText(pathLength, 4)} by way of corners` : "";

export function entryText(entry, recording, cast) {
  const label = (number, name) => (number ? (cast.get(number)?.label ?? name ?? `agent #${number}`) : "a noise");
  const [subject, target] = [label(entry.subject, entry.subjectName), label(entry.target, entry.targetName)];
  const team = entry.team === undefined ? "those with no team" : `team ${entry.team}`;
  const sentences = {
    enter: () => `${subject} sees ${target}`,
    leave: () => `${subject} loses sight of ${target}`,
    reveal: () => `${target} is revealed to ${team}`,
    hide: () => `${target} is hidden from ${team}`,
    hear: () => `${subject} hears ${target}, ${figureText(entry.distance, 4)} away${detourText(entry)}`,
    state: () => `${subject}: ${entry.oldState} -> ${entry.state}, about ${target}`,
    noise: () => `${entry.target ? `${target} makes ` : ""}a noise at ${placeText(entry.position, recording.isYUp)}`,
    restore: () => "a snapshot is restored",
    load: () => "saved knowledge is loaded",
    log: () => entry.text,
  };
  return sentences[entry.kind]();
}

export class Timeline {
  // `onOpen` is given the entry of a line that is clicked.
  constructor(list, recording, cast, onOpen) {
    Object.assign(this, { list, recording, cast, entries: [], rows: [], firstRow: 0 });
    list.addEventListener("click", (event) => {
      const row = event.target.closest("button");
      if (row?.entry) onOpen(row.entry);
    });
  }

  // With a guard's number, only its own events and the log are listed.
  filter(guard, showsTeams) {
    if (this.filterKey === `${guard} ${showsTeams}`) return;
    this.filterKey = `${guard} ${showsTeams}`;
    this.entries = this.recording.entries.filter(({ kind, subject, target }) => {
      if (kind === "hide" || kind === "reveal") return showsTeams && (!guard || target === guard);
      return !guard || GAME_KINDS.includes(kind) || subject === guard || (kind === "noise" && target === guard);
    });
    this.fill(0);
  }

  row(entry, text) {
    const time = element("time", "", this.recording.times[entry.frame].toFixed(2));
    const label = text ?? entryText(entry, this.recording, this.cast);
    return Object.assign(element("button", text ? "minor" : `${entry.kind}-event`, time, element("span", "", label)), {
      entry,
    });
  }

  fill(around) {
    const { entries } = this;
    this.firstRow = clamp(around - MOST_ROWS / 2, 0, Math.max(entries.length - MOST_ROWS, 0));
    const end = this.firstRow + MOST_ROWS;
    this.rows = entries.slice(this.firstRow, end).map((entry) => this.row(entry));
    this.list.replaceChildren(...this.rows);
    if (this.firstRow > 0) this.list.prepend(this.row(entries[this.firstRow - 1], `${this.firstRow} earlier lines`));
    if (end < entries.length) this.list.append(this.row(entries[end], `${entries.length - end} later lines`));
    if (entries.length === 0) this.list.append(element("small", "", "Nothing happened."));
    this.currentRow = undefined;
  }

  // The place of the line that was opened, or else of the last one that is not after the frame; -1 if there is none.
  placeOf(frame, focus) {
    const last = countWhile(this.entries, (entry) => entry.frame <= frame) - 1;
    const opened = focus && last >= 0 ? this.entries.lastIndexOf(focus, last) : -1;
    return opened >= 0 ? opened : last;
  }

  // The line after the current one, or with a `step` of -1 the one before.
  neighbour(frame, focus, step) {
    const place = this.placeOf(frame, focus);
    return this.entries[step < 0 && this.entries[place]?.frame < frame ? place : place + step];
  }

  show(frame, focus) {
    const place = this.placeOf(frame, focus);
    if (this.entries.length > 0 && !this.rows[Math.max(place, 0) - this.firstRow]) this.fill(place);
    const row = this.rows[place - this.firstRow];
    if (row === this.currentRow) return;
    this.currentRow?.removeAttribute("aria-current");
    this.currentRow = row;
    row?.setAttribute("aria-current", "true");
    if (row) reveal(this.list, row);
    else this.list.scrollTop = 0;
  }
}
