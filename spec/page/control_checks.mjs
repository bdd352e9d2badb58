// The mouse, the keys, fingers and the address.
import assert from "node:assert/strict";
import { ALT, SHIFT } from "./browser.mjs";
import { mapLabels, readTimeline, settledAddress } from "./reading.mjs";

const CLICKABLE = [
  "#timeline button:nth-child(7)",
  "#observers button:nth-child(2)",
  "#cards",
  "#plan",
  "#graph",
  "#scrub",
  "#speed",
  "#zoom-in",
  "#zoom-out",
  "#zoom-all",
  "#narrow",
  "#teams",
  "#play",
  "#help",
];

export function controlChecks({ browser, open }) {
  const view = async () => {
    const link = new URLSearchParams(new URL(await browser.run(settledAddress)).hash.slice(1));
    const [x, y, span] = link.get("view").split(",").map(Number);
    return { x, y, span };
  };
  const time = async () => Number((await browser.shown()).time);
  const buttons = () => browser.run(() => [...document.querySelectorAll("[aria-pressed]")].map((b) => b.ariaPressed));

  const keysAfterClicks = (name) => async () => {
    await open(name);
    for (const selector of CLICKABLE) {
      await browser.click(selector);
      const [before, pressed] = [await browser.shown(), await buttons()];
      await browser.press(" ");
      assert.equal((await browser.shown()).isPlaying, !before.isPlaying, `Space after ${selector}`);
      assert.deepEqual(await buttons(), pressed, `Space repeats the click on ${selector}`);
      const times = [];
      for (const key of [["Home"], ["ArrowRight", SHIFT], ["ArrowRight"], ["ArrowLeft"], ["ArrowLeft"]]) {
        await browser.press(...key);
        times.push(await time());
      }
      assert.deepEqual(times, [0, 1, 1.02, 1, 0.98], `the arrows after ${selector}`);
    }
  };

  const copiedAddress = (name) => async () => {
    const everything = async () => {
      await browser.drawn();
      const picture = await browser.run(() => document.getElementById("plan").toDataURL());
      return { ...(await browser.shown()), pressed: await buttons(), picture };
    };
    const moves = [
      () => browser.click("#timeline button:nth-child(14)"),
      () => browser.click("#observers button:nth-child(3)"),
      async () => {
        for (const key of ["+", "d", "w", "ArrowRight"]) await browser.press(key);
        await browser.click("#teams");
      },
    ];
    await open(name);
    for (const move of moves) {
      const oldAddress = await browser.run(() => location.href);
      await move();
      const [{ picture, ...before }, address] = [await everything(), await browser.run(settledAddress)];
      assert.notEqual(address, oldAddress);
      await browser.open(address);
      const { picture: reopened, ...after } = await everything();
      assert.deepEqual(after, before);
      assert(reopened === picture, `${address} draws another map`);
    }
  };

  return {
    "the keys work after any click in the demo": keysAfterClicks("demo"),
    "the keys work after any click in the large level": keysAfterClicks("large"),
    "a copied address of the demo reopens the same view": copiedAddress("demo"),
    "a copied address of the large level reopens the same view": copiedAddress("large"),

    "Alt+Left is left to the browser": async () => {
      await open("demo", "#t=5");
      await browser.run(() =>
        addEventListener("keydown", (event) => {
          window.wasTaken = event.defaultPrevented;
          event.preventDefault();
        }),
      );
      await browser.press("ArrowLeft", ALT);
      assert.deepEqual([await browser.run(() => window.wasTaken), await time()], [false, 5]);
    },

    "playing late in the large level draws a new moment in most of the screen's frames": async () => {
      await open("large", "#t=170&agent=guard%203");
      await browser.press(" ");
      const times = await browser.run(async () => {
        const seen = [];
        while (seen.length < 40) seen.push(await new Promise(requestAnimationFrame).then(() => window.shown().time));
        return seen;
      });
      assert(new Set(times).size >= 20, times.join());
    },

    "the wheel, a drag, the keys and fingers zoom and pan": async () => {
      await open("large", "#view=100,100,40");
      const { x, y } = await browser.placeOf("#plan");
      const at = (dx) => ({ x: x + dx, y });
      const steps = {
        wheel: [() => browser.mouse("mouseWheel", at(0), { deltaX: 0, deltaY: -300 }), 0, 0.5],
        drag: [
          async () => {
            await browser.mouse("mousePressed", at(0));
            await browser.mouse("mouseMoved", at(-100), { button: "left" });
            await browser.mouse("mouseReleased", at(-100));
          },
          100,
          1,
        ],
        minus: [() => browser.press("-"), 0, 1.5],
        a: [() => browser.press("a"), -80, 1],
        finger: [() => browser.swipe([at(0)], [at(60)]), -60, 1],
        pinch: [() => browser.swipe([at(-50), at(50)], [at(-100), at(100)]), 0, 0.5],
      };
      const { height } = await browser.run(mapLabels);
      let before = await view();
      for (const [name, [move, pixels, factor]] of Object.entries(steps)) {
        await move();
        const after = await view();
        assert(Math.abs(((after.x - before.x) * height) / before.span - pixels) < 2, `${name} pans to ${after.x}`);
        assert(Math.abs(after.span / before.span - factor) < 0.01, `${name} zooms to ${after.span}`);
        before = after;
      }
    },

    "choosing a guard brings it into view, in the list too, and narrows the timeline": async () => {
      await open("large");
      await browser.press("[");
      const isListed = await browser.run(() => {
        const button = document.querySelector('#observers [aria-pressed="true"]');
        const { x, y, width, height } = button.getBoundingClientRect();
        return button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
      assert(isListed && (await browser.run(mapLabels)).labels.some(({ text }) => text === "guard 30"));
      const lines = await browser.run(readTimeline);
      assert(lines.length > 0 && lines.every(([, text]) => /^guard 30\b/.test(text)));

      await browser.press("]");
      const names = (await browser.run(mapLabels)).labels.map(({ text }) => text);
      for (let number = 1; number <= 6; number++) assert(names.includes(`guard ${number}`), `only ${names}`);
    },
  };
}
