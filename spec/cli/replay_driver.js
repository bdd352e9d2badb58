// Appended to the replay of replay_scene.lua by .ci/check-replay.sh. Works the controls as a user would.
addEventListener("load", () => {
  const NAME = "</" + "script><b>&";
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const named = (selector, text) => all(selector).find((element) => element.textContent.includes(text));
  const card = () => named("#cards h3", NAME).parentNode;
  const verdict = () => card().querySelector("mark").textContent;
  const clock = () => parseFloat(one("#clock").value);
  const walkerY = () => named("#plan .agent", NAME).transform.baseVal[0].matrix.f;
  const expect = (holds, what) => {
    if (!holds) throw new Error(what);
  };
  const scrub = (time) => {
    one("#scrub").value = time;
    one("#scrub").dispatchEvent(new Event("input"));
  };

  // Headless Chromium paints no frames before it dumps the page, so they are handed out here.
  let pending = null;
  window.requestAnimationFrame = (callback) => ((pending = callback), 1);
  window.cancelAnimationFrame = () => (pending = null);

  try {
    expect(performance.getEntriesByType("resource").length === 0 && !one("[src], [href]"), "it loads nothing");
    expect(document.title === NAME && one("h1").textContent === NAME, "the title is text");
    expect(named("#plan text", NAME).textContent === NAME && !one("b"), "the name is text");
    expect(clock() === 0 && verdict() === "outside fov", "it starts at 0 with the first observer");

    named("#observers button", "guard").click();
    expect(verdict() === "in sight", "a button selects a guard");
    const startY = walkerY();
    expect(!one("#plan .known") && !one("#plan .noise"), "nothing is remembered or heard at first");

    scrub(2.5);
    expect(clock() === 2.5 && walkerY() > startY, "scrubbing moves the walker");
    expect(verdict() === "blocked" && card().querySelector("p").textContent.includes("crate"), "it names the crate");
    expect(card().querySelector("p").textContent.includes(NAME), "the explanation names the walker");
    expect(Math.abs(parseFloat(one("#cards .meter i").style.width) - 50) <= 2, "1 s of 2 half fills the meter");
    expect(one("#plan .known") && one("#plan .noise") && one("#plan .level"), "it draws memory, noise and level");
    expect(one("#plan .view.chosen path").getBBox().width > 100, "it draws the view");

    named("#timeline button", "loses sight").click();
    expect(Math.abs(clock() - 1) < 0.03 && verdict() === "blocked", "an event leads to its moment");
    named("#plan .agent", "sleeper").dispatchEvent(new Event("pointerdown", { bubbles: true }));
    expect(verdict() === "outside fov", "a figure selects a guard");

    scrub(4);
    one("#play").click();
    pending(1000);
    pending(1500);
    expect(clock() === 4.5, "it plays in real time");
    one("#play").click();
    expect(pending === null, "it pauses");
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
    expect(clock() === 4.45, "a key steps back");
    document.body.dataset.verdict = "passed";
  } catch (error) {
    document.body.dataset.verdict = error.message;
  }
});
