// What the map draws, and how the page fits each size of window.
import assert from "node:assert/strict";
import { mapColours, mapLabels } from "./reading.mjs";

const SIZES = [
  [1366, 768],
  [390, 844],
  [844, 390],
];
const LINKS = { demo: "#t=9&agent=Bruno", large: "#t=3&agent=guard%203" };
const LEAST_TEXT = 12; // pixels
const [BLOCKED, HEARD, SOLID] = [
  [0xff, 0x7a, 0xd9],
  [0xc9, 0xa2, 0xff],
  [0xa9, 0xb6, 0xcc],
];

// Runs in the page.
function findMisfits(leastText) {
  const leastHeights = {
    plan: 200,
    graph: 40,
    play: 24,
    scrub: 12,
    clock: 12,
    observers: 24,
    cards: 100,
    timeline: 100,
  };
  const misfits = Object.keys(leastHeights).filter((id) => {
    const { left, top, right, bottom, height } = document.getElementById(id).getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || height < leastHeights[id];
  });
  for (const part of document.querySelectorAll("main *, aside *")) {
    const isTooWide = part.id !== "observers" && part.scrollWidth > part.clientWidth + 1;
    if (isTooWide || Number.parseFloat(getComputedStyle(part).fontSize) < leastText) misfits.push(part.outerHTML);
  }
  return misfits;
}

export function pictureChecks({ browser, folder, open }) {
  const wholeLabels = async () => {
    const { width, height, labels } = await browser.run(mapLabels);
    for (const { text, size, left, top, right, bottom } of labels.filter((label) => label.text !== "?")) {
      assert(size >= LEAST_TEXT && left >= 0 && top >= 0 && right <= width && bottom <= height, `${text} is cut off`);
    }
    return labels.map(({ text }) => text);
  };
  const brightnesses = async (points) => (await browser.run(mapColours, points)).map(([r, g, b]) => r + g + b);

  const checks = {
    "a blocked line and its obstacle are highlighted, and no other": async () => {
      await open("blocked", "#view=5,0,20");
      assert.deepEqual(
        await browser.run(mapColours, [
          [3, 0],
          [5, -3],
          [7, 6],
        ]),
        [BLOCKED, BLOCKED, SOLID],
      );
      assert((await wholeLabels()).includes("wall #2"));
    },

    "a sound is drawn along the path that it took": async () => {
      await open("sound", "#view=5,0,20");
      const [firstLeg, lastLeg, straight] = await browser.run(mapColours, [
        [7.5, 2],
        [2.5, 2],
        [7.5, 0],
      ]);
      assert.deepEqual([firstLeg, lastLeg], [HEARD, HEARD]);
      assert.notDeepEqual(straight, HEARD);
    },

    "a lamp glows up to a wall while it is on, and the light on a target is given": async () => {
      const places = [
        [10, 3],
        [10, -3],
      ];
      await open("lamp", "#t=1&view=5,0,20");
      const [lit, shaded] = await brightnesses(places);
      assert(lit > shaded + 100 && (await wholeLabels()).includes("thief, 85% lit"));
      await browser.press("ArrowRight");
      assert.deepEqual(await brightnesses(places), [shaded, shaded]);
      const [card] = (await browser.shown()).cards;
      assert(card.mark === "too dark" && card.text.includes("in 10% light"));
    },

    "tiles are drawn as they were at each moment, through edits and a restore": async () => {
      await open("tiles", "#view=1,0.5,4");
      const solids = [];
      for (let step = 0; step < 3; step++) {
        const pair = await brightnesses([
          [0.5, 0.5],
          [1.5, 0.5],
        ]);
        solids.push(pair.map((brightness) => (brightness > 250 ? "#" : ".")).join(""));
        await browser.press("ArrowRight");
      }
      assert.deepEqual(solids, ["#.", ".#", "#."]);
    },

    "terrain has relief, and a wanderer with a long name stays whole on the map": async () => {
      await open("wanderer", "#view=8,8,30");
      const [top, foot] = await brightnesses([
        [8, 8],
        [1, 15],
      ]);
      assert(top > foot + 100);
      await browser.resize(390, 844);
      await open("wanderer", "#t=99");
      assert((await wholeLabels()).includes("a wanderer with a very long name"));
    },

    "the graph shows a guard's suspicion rising": async () => {
      await open("suspicion");
      const heights = await browser.run(() => {
        const canvas = document.getElementById("graph");
        return [0.25, 0.5, 0.75].map((share) => {
          const column = canvas.getContext("2d").getImageData(canvas.width * share, 0, 1, canvas.height).data;
          return canvas.height - column.findIndex((red, at) => at % 4 === 0 && red > 240) / 4;
        });
      });
      const [first, second] = [heights[1] - heights[0], heights[2] - heights[1]];
      assert(first > 10 && Math.abs(first - second) <= 2, heights.join());
    },

    "the legend has every colour of the map, the guards' own states and the keys": async () => {
      await open("demo");
      await browser.press("?");
      const { text, missing } = await browser.run(() => {
        const style = document.styleSheets[0].cssRules[0].style;
        const background = ["ink", "dim", "back", "floor", "panel", "edge"];
        const names = [...style].filter((name) => name.startsWith("--")).map((name) => name.slice(2));
        return {
          text: document.getElementById("legend").innerText,
          missing: names.filter((name) => !background.includes(name) && !document.querySelector(`#legend i.${name}`)),
        };
      });
      assert.deepEqual(missing, []);
      for (const word of ["unaware", "suspicious", "alerted", "triggered", "Space"]) assert(text.includes(word), word);
      await browser.screenshot(`${folder}/legend.png`);
    },
  };
  for (const [width, height] of SIZES) {
    checks[`both pages fit a window of ${width} x ${height}`] = async () => {
      await browser.resize(width, height);
      for (const [name, link] of Object.entries(LINKS)) {
        await open(name, link);
        await browser.screenshot(`${folder}/${name}-${width}x${height}.png`);
        assert.deepEqual(await browser.run(findMisfits, LEAST_TEXT), []);
        assert((await wholeLabels()).length > 4);
      }
    };
  }
  return checks;
}
