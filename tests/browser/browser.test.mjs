// Loads target/web in headless Chromium. `.ci/targets` builds that folder and runs this.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

const site = fileURLToPath(new URL("../../target/web/", import.meta.url));
const server = createServer(sirv(site, { dev: true }));
const errors = [];
let browser, page;

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  // WebGL in software, for machines with no GPU.
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  await open({ viewport: { width: 1280, height: 800 } }, () => page.on("pageerror", (error) => errors.push(error)));
  await page.waitForFunction(() => window.viewer?.status());
});

after(async () => {
  await browser?.close();
  server.close();
});

const tick = () => page.evaluate(() => Number(viewer.status().tick));
const reach = (target) => page.waitForFunction((target) => viewer.status().tick >= target, target);

const zoom = () => page.evaluate(() => viewer.status().zoom_out);

async function open(options, prepare = () => {}) {
  await page?.close();
  page = await browser.newPage(options);
  await prepare();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
}

// Moves each finger from its first point to its second.
async function touch(...fingers) {
  const session = await page.context().newCDPSession(page);
  for (let part = 0; part <= 10; part++) {
    const between = (from, to) => from + ((to - from) * part) / 10;
    const touchPoints = fingers.map(([x, y, toX = x, toY = y], id) => ({ x: between(x, toX), y: between(y, toY), id }));
    await session.send("Input.dispatchTouchEvent", { type: part ? "touchMove" : "touchStart", touchPoints });
    await frames(1);
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await frames(3);
}

async function frames(count) {
  for (let frame = 0; frame < count; frame++) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

async function press(key) {
  await page.keyboard.press(key);
  await frames(3);
}

test("ticks advance on the default source", async () => {
  await reach((await tick()) + 64);
});

test("pause holds the tick, and a step runs exactly one", async () => {
  await press("Space");
  const held = await tick();
  await frames(20);
  assert.equal(await tick(), held);
  await press("s");
  assert.equal(await tick(), held + 1);
  await press("Space");
  await reach(held + 10);
});

test("a step changes the picture", async () => {
  await press("Space");
  await frames(15); // for the afterimages to settle
  const sky = () => page.screenshot({ clip: { x: 300, y: 0, width: 690, height: 500 } });
  const before = await sky();
  assert.ok(before.equals(await sky()));
  await press("s");
  assert.ok(!before.equals(await sky()));
  await press("Space");
});

test("a held Space pauses once, and leaves a focused control alone", async () => {
  for (let tab = 0; tab < 4; tab++) await press("Tab"); // to Faster
  for (let repeat = 0; repeat < 4; repeat++) {
    await page.keyboard.down("Space");
    await frames(2);
    assert.deepEqual(await page.evaluate(() => [viewer.status().paused, viewer.status().scale]), [true, 1]);
  }
  await page.keyboard.up("Space");
  await press("Space");
});

test("the wheel zooms", async () => {
  await page.mouse.move(640, 300);
  await page.mouse.wheel(0, 600);
  await page.waitForFunction(() => viewer.status().zoom_out > 2);
});

test("keys zoom", async () => {
  await frames(30); // for the wheel to settle
  const before = await zoom();
  await press("ArrowDown");
  assert.equal(await zoom(), 2 * before);
  await press("+");
  assert.equal(await zoom(), before);
});

test("warp covers a day", async () => {
  for (let faster = 0; faster < 6; faster++) await press("ArrowRight");
  assert.equal(await page.evaluate(() => viewer.status().scale), 100_000);
  await reach((await tick()) + 64 * 86_400);
  await page.screenshot({ path: `${site}screenshot.png` });
  assert.deepEqual(errors, []);
});

test("the arena's digest equals the native one", async () => {
  const summary = await page.evaluate(async () => {
    const arena = await import("./arena_web.js");
    await arena.default();
    return arena.play(7n, 36_000n);
  });
  const state = (text) => text.match(/^state [0-9a-f]{16}$/m)[0];
  assert.equal(state(summary), state(process.env.NATIVE_ARENA));
});

test("a lost graphics context is reported", async () => {
  await page.evaluate(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await page.getByText("Reload the page").waitFor();
});

test("a script that fails to load is reported", async () => {
  await open({}, () => page.route("**/viewer.js", (route) => route.abort()));
  await page.getByText("could not start").waitFor();
});

test("on a phone a pinch zooms, and the slider takes only swipes along it", async () => {
  await open({ viewport: { width: 390, height: 720 }, hasTouch: true });
  await page.waitForFunction(() => window.viewer?.status());
  await frames(5);
  await touch([95, 300, 170, 300], [295, 300, 220, 300]);
  const pinched = await zoom();
  assert.ok(pinched > 2, `${pinched}`);

  await touch([40, 700]); // the Controls tab
  const slider = 497;
  await touch([30, slider, 90, slider]);
  const slid = await zoom();
  assert.ok(slid > 100 * pinched, `${slid}`);

  const panel = () => page.screenshot({ clip: { x: 0, y: 395, width: 380, height: 50 } });
  const before = await panel();
  await touch([40, slider, 42, slider - 70]);
  assert.equal(await zoom(), slid);
  assert.ok(!before.equals(await panel()));
});
