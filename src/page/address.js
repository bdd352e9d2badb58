// Keeps what is shown in the address, as in #t=18.583&agent=Bruno&view=24,12,30.

const QUIET_MILLISECONDS = 350; // between writes; browsers refuse a page that changes its address much more often

// The timeline rounds its times, so a time that is given to two decimals means the event that is listed with it.
function frameForTime(recording, text, guard) {
  const time = Number(text);
  if (!Number.isFinite(time)) return recording.first;
  const slack = (/\.\d{3}/.test(text) ? 0.0005 : 0.005) + 1e-6;
  const near = recording.entriesIn(recording.frameAt(time - slack), recording.frameAt(time + slack));
  const listed = near.filter((entry) => Math.abs(recording.times[entry.frame] - time) <= slack);
  return (listed.find((entry) => entry.subject === guard) ?? listed[0])?.frame ?? recording.frameAt(time + slack);
}

// What the address asks for. Whatever it leaves out or gets wrong is undefined.
export function readAddress(recording, cast) {
  const link = new URLSearchParams(location.hash.slice(1));
  const members = [...cast.values()].filter((member) => member.isObserver);
  const guard = (
    members.find(({ label }) => label === link.get("agent")) ?? members.find(({ name }) => name === link.get("agent"))
  )?.number;
  const update = Number.parseInt(link.get("update"), 10) - recording.skipped;
  const frame =
    update >= recording.first && update <= recording.last
      ? update
      : frameForTime(recording, link.get("t") ?? "none", guard);
  const view = link.get("view")?.split(",").map(Number);
  const entry = recording.entries[link.get("line")];
  return {
    frame,
    guard,
    focus: entry?.frame === frame ? entry : undefined,
    view: view?.length === 3 && view.every((value) => Math.abs(value) < 1e20) && view[2] > 0 ? view : undefined,
    showsAll: link.get("view") === "all",
    isNarrowed: guard !== undefined && link.get("lines") !== "all",
    showsTeams: link.has("teams"),
  };
}

export function addressOf(recording, cast, state, camera) {
  const time = recording.times[state.frame].toFixed(3);
  const parts = [`t=${time}`];
  if (frameForTime(recording, time, state.guard) !== state.frame)
    parts.push(`update=${state.frame + recording.skipped}`);
  if (state.guard) parts.push(`agent=${encodeURIComponent(cast.get(state.guard).label)}`);
  parts.push(`view=${camera.showsAll ? "all" : [camera.x, camera.y, camera.span].join().replaceAll("+", "")}`);
  if (state.focus) parts.push(`line=${recording.entries.indexOf(state.focus)}`);
  if (state.guard && !state.isNarrowed) parts.push("lines=all");
  if (state.showsTeams) parts.push("teams=1");
  return `#${parts.join("&")}`;
}

// Gives a function to call after each change. It writes at once, unless it has just written several times.
export function addressWriter(currentAddress) {
  let [timer, allowance, lastCall] = [undefined, 10, 0];
  const write = () => {
    clearTimeout(timer);
    allowance = Math.min(allowance + (performance.now() - lastCall) / QUIET_MILLISECONDS, 10);
    lastCall = performance.now();
    if (allowance < 1) {
      timer = setTimeout(write, (1 - allowance) * QUIET_MILLISECONDS + 1);
    } else if (location.hash !== currentAddress()) {
      allowance--;
      history.replaceState(null, "", currentAddress());
    }
  };
  return write;
}
