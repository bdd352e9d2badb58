// Writes the replay pages into $REPLAY_FOLDER with $LUA_PROGRAM, and runs every check on them in Chromium.
// Usage: checks.mjs [part of a check's title]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Browser } from "./browser.mjs";
import { cardChecks } from "./card_checks.mjs";
import { controlChecks } from "./control_checks.mjs";
import { pictureChecks } from "./picture_checks.mjs";

const SCENES = { demo: "examples/stealth/scene.lua", large: "spec/page/large_scene.lua" };
const MOST_BYTES = 10e6;
const MOST_MINUTES = 10; // which only a hang would reach

const folder = resolve(process.env.REPLAY_FOLDER);
const runLua = (...words) => execFileSync(process.env.LUA_PROGRAM, words, { encoding: "utf8", stdio: "pipe" });

mkdirSync(folder, { recursive: true });
const printed = {};
for (const [name, scene] of Object.entries(SCENES)) {
  printed[name] = runLua("tools/command.lua", "run", scene, "--html", `${folder}/${name}.html`);
}
runLua("spec/page/games.lua", folder);

const browser = await Browser.start();
setTimeout(() => {
  browser.process.kill();
  throw new Error(`The checks took over ${MOST_MINUTES} minutes`);
}, MOST_MINUTES * 60e3).unref();

// `printed` has the timeline that the command printed for each scene.
const open = (name, link = "") => browser.open(`${pathToFileURL(`${folder}/${name}.html`)}${link}`);
const stage = { browser, folder, printed, open };
const checks = {
  "the large page is at most 10 MB": async () => {
    const { size } = statSync(`${folder}/large.html`);
    assert(size <= MOST_BYTES, `${size} bytes`);
    console.log(`         ${(size / 1e6).toFixed(2)} MB, drawn in ${Math.round(await open("large"))} ms`);
  },
  ...cardChecks(stage),
  ...controlChecks(stage),
  ...pictureChecks(stage),
};
for (const [title, check] of Object.entries(checks).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const started = performance.now();
  try {
    await browser.resize(1366, 768);
    await check();
    assert.deepEqual(browser.problems, []);
    console.log(`${((performance.now() - started) / 1000).toFixed(1).padStart(5)} s  ${title}`);
  } catch (error) {
    console.error(`FAILED   ${title}\n${error.stack}\n${browser.problems.splice(0).join("\n")}`);
    process.exitCode = 1;
  }
}
await browser.close();
console.log(`The screenshots are in ${folder}`);
