// The timeline and the cards against what the command printed, and against `explain`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readTimeline } from "./reading.mjs";

const NUMBER = /\d[\d.]*(?:e[-+]\d+)?/g;
const BEYOND_EXPLAIN = /max_targets|has been removed|has no vision/; // which spec/page/games.lua cannot ask about

// `later` has the lines that follow in the same update, which may change a state again.
function checkCard(text, later, { guard, cards: [card] }) {
  const [, subject, verb, target] = text.match(/^(.*?)( sees | loses sight of | hears |: .* about )([^,]*)/) ?? [];
  if (!subject) return;
  assert.deepEqual([guard, card.target], [subject, target]);
  assert(card.text.includes(`Now: ${text}`));
  if (verb === " sees ") {
    assert(card.mark === "in sight" && card.why.includes(`"${subject}" sees agent "${target}"`));
  } else if (verb === " loses sight of ") {
    assert(card.mark !== "in sight" && card.why.includes(`"${subject}" does not see agent "${target}"`));
  } else if (verb === " hears ") {
    assert.match(card.heard, /^heard 0\.0 s ago/);
  } else {
    const last = [text, ...later].findLast((line) => line.startsWith(`${subject}:`) && line.endsWith(` ${target}`));
    assert.equal(card.memory?.split(",")[0] ?? "unaware", last.match(/-> (.*?),/)[1]);
  }
}

// The page keeps poses to about eight digits, so the last digit of a figure may differ. It calls an obstacle by
// its latest name, and these games rename them.
function isSameSentence(...sentences) {
  const [a, b] = sentences.map((text) => text.replace(/(?<!agent) ("name\d"|#\d+)/, ""));
  const [these, those] = [a, b].map((text) => text.match(NUMBER)?.map(Number) ?? []);
  const areNear = these.every((value, at) => Math.abs(value - those[at]) <= 2e-4 * value + 1e-9);
  return areNear && a.replace(NUMBER, "") === b.replace(NUMBER, "");
}

// Runs in the page. For each log line, the sentences on all guards' cards.
function readSentences() {
  const lines = () => [...document.querySelectorAll("#timeline .log-event")];
  return lines().map((_, at) => {
    lines()[at].click();
    return [...document.querySelectorAll("#observers button:not(.minor)")].flatMap((guard) => {
      guard.click();
      return window.shown().cards.map((card) => card.why ?? "");
    });
  });
}

export function cardChecks({ browser, folder, printed, open }) {
  const shownAt = async (name, link) => {
    await open(name, link);
    return browser.shown();
  };

  const everyLine = (name, fewest) => async () => {
    const lines = [...printed[name].matchAll(/([\d.]+) s {2}(.*)/g)].map((match) => match.slice(1));
    assert(lines.length >= fewest);
    await open(name);
    assert.deepEqual(await browser.run(readTimeline), lines);
    const moments = await browser.run(() =>
      [...document.querySelectorAll("#timeline button")].map((row) => {
        row.click();
        return window.shown();
      }),
    );
    lines.forEach(([time, text], at) => {
      const later = lines.slice(at + 1).flatMap((line) => (line[0] === time ? [line[1]] : []));
      try {
        assert.deepEqual([moments[at].time, moments[at].line], [time, text]);
        checkCard(text, later, moments[at]);
      } catch (error) {
        throw new Error(`${time} ${text}: ${error.message}\n${JSON.stringify(moments[at], null, 1)}`);
      }
    });
  };

  return {
    "every line of the demo opens its moment, with a card that agrees": everyLine("demo", 15),
    "every line of the large level opens its moment, with a card that agrees": everyLine("large", 900),

    "cards say what explain said, in random games that go back and load saves": async () => {
      const verdicts = new Set();
      for (const name of ["random-1", "random-2", "random-3"]) {
        await open(name);
        const pages = await browser.run(readSentences);
        const updates = readFileSync(`${folder}/${name}.txt`, "utf8").split("update\n").slice(1);
        assert.equal(pages.length, updates.length);
        updates.forEach((update, at) => {
          const looks = [...update.matchAll(/(\w+) (must|may) (.*)/g)];
          const sentences = pages[at].filter((text) => text.startsWith("agent ") && !BEYOND_EXPLAIN.test(text));
          for (const text of sentences) {
            const isTrue = looks.some((look) => isSameSentence(text, look[3]));
            assert(isTrue, `${name}, line ${at + 1}: explain never said: ${text}\n${update}`);
          }
          for (const [, verdict, , text] of looks.filter((look) => look[2] === "must")) {
            const isShown = sentences.some((other) => isSameSentence(text, other));
            assert(isShown, `${name}, line ${at + 1}: no card says: ${text}\n${sentences.join("\n")}`);
            verdicts.add(verdict);
          }
        });
      }
      assert.deepEqual([...verdicts].sort(), ["blocked", "outside_fov", "rule", "too_dark", "too_faint", "visible"]);
    },

    "the time that a line shows is a link to its event": async () => {
      const [, time] = printed.demo.match(/([\d.]+) s {2}Bruno sees thief/);
      assert.equal((await shownAt("demo", `#t=${time}&agent=Bruno`)).cards[0].mark, "in sight");
      await browser.press("ArrowLeft");
      assert.notEqual((await browser.shown()).cards[0].mark, "in sight");
    },

    "a target that max_targets leaves out is not said to be seen": async () => {
      const { cards } = await shownAt("decoy");
      const marks = Object.fromEntries(cards.map(({ target, mark }) => [target, mark]));
      assert.deepEqual(marks, { decoy: "in sight", thief: "over max_targets" });
    },

    "a target that crosses between two looks is not said to be seen": async () => {
      const { status, cards } = await shownAt("interval", "#t=1");
      assert.match(status, /not looking now: it looks every 2 s. Its last look was 1.00 s ago/);
      assert.equal(cards[0].mark, "outside fov");
      assert.match(cards[0].why, /^At its last look: .* 63.435 degrees/);
    },

    "a card has the answer that the game's rule really gave": async () => {
      assert.equal((await shownAt("fickle", "#t=1")).cards[0].mark, "in sight");
      assert.equal((await shownAt("fickle", "#t=2")).cards[0].mark, "rule");
    },

    "the thief's card comes before those of 29 other guards": async () => {
      for (const name of ["allies", "no-teams"]) assert.equal((await shownAt(name)).cards[0].target, "thief");
    },

    "time runs on through a restore and a load, which are listed": async () => {
      await open("restore");
      assert.deepEqual(await browser.run(readTimeline), [
        ["2.00", "guard sees thief"],
        ["3.00", "a snapshot is restored"],
        ["4.00", "saved knowledge is loaded"],
        ["4.00", "guard loses sight of thief"],
      ]);
      assert.match((await shownAt("restore", "#t=3")).cards[0].why, /wall "gate" is in the way/);
    },

    "the window drops what is older, and keeps the level": async () => {
      const { time, cards } = await shownAt("window");
      assert.equal(time, "90.00");
      assert.match(cards[0].why, /box "crate 90" is in the way/);
      const lines = await browser.run(readTimeline);
      assert.deepEqual([lines.length, lines[0], lines.at(-1)], [11, ["90.00", "step 90"], ["100.00", "step 100"]]);
    },

    "the game's texts stay text": async () => {
      const text = `</template></script><b id="x">&amp;%t"é`;
      const { guard, cards } = await shownAt("markup");
      assert.deepEqual([guard, cards[0].why.includes(`wall "${text}"`)], [text, true]);
      assert.deepEqual(await browser.run(readTimeline), [["1.00", text]]);
      assert.equal(await browser.run(() => document.querySelector("b")), null);
    },

    "a recording with no update says so, and a wrong address opens the start": async () => {
      await open("empty");
      assert.match(await browser.run(() => document.getElementById("notice").textContent), /Nothing has been recorded/);
      const { time, guard } = await shownAt("demo", "#t=soon&agent=%zz&view=1,NaN,0&line=length&update=-4");
      assert.deepEqual([time, guard], ["0.00", "Ada"]);
    },
  };
}
