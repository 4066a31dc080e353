// Starts the viewer and a browser, and reads the page as a user would. TEST_BROWSER=firefox takes Firefox, and
// hides the Inter font from it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { output, program, scratch } from "../commands/run.js";

const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 30_000);
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

const FIREFOX_OFFLINE = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
};

function onPath(...names) {
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, `the browser tests need ${names[0]} on PATH`);
  return found;
}

function withoutInter() {
  const path = join(scratch, "fonts.conf");
  writeFileSync(
    path,
    `<fontconfig><include>/etc/fonts/fonts.conf</include>
       <selectfont><rejectfont><glob>*/[Ii]nter*</glob><glob>*/inter/*</glob></rejectfont></selectfont></fontconfig>`,
  );
  return { ...process.env, FONTCONFIG_FILE: path };
}

export const isFirefox = process.env.TEST_BROWSER === "firefox";
const downloads = mkdtempSync(join(scratch, "downloads-"));
const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: onPath("firefox-esr", "firefox"),
      env: withoutInter(),
      downloadsPath: downloads,
      firefoxUserPrefs: { ...FIREFOX_OFFLINE, "browser.download.folderList": 2, "browser.download.dir": downloads },
    })
  : chromium.launch({ executablePath: onPath("chromium", "chromium-browser"), args: OFFLINE }));
const servers = [];
const viewport = { width: 1156, height: 800 }; // the Cores View's time axis is then 1,000 pixels long
const usualPage = await browser.newPage({ viewport }); // a page costs a process, so most tests share this one

after(async () => {
  await browser.close();
  for (const { server } of servers) server.kill();
  for (const { ending, notes } of servers) assert.deepEqual(await ending, [0, null], await notes);
});

// Gives {address, server}.
export async function serve(...words) {
  const server = spawn(program, ["view", "--no-open", ...words], { cwd: scratch });
  const [notes, ending] = [text(server.stderr), once(server, "exit")];
  servers.push({ server, notes, ending });
  const line = await Promise.race([once(server.stdout, "data"), notes.then(assert.fail)]);
  return { address: String(line).trim(), server };
}

// Retries until the page has caught up: no test depends on how long that takes.
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await new Promise((resume) => setTimeout(resume, 15))) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

// A test of a fresh page. It fails on any console error, dialog, or request beyond the page's own address.
export function pageTest(name, address, run, { mayFail, screen, skip } = {}) {
  test(name, { skip }, async () => {
    const page = screen ? await browser.newPage({ viewport, ...screen }) : usualPage;
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on(
      "console",
      (message) =>
        ["error", "warning"].includes(message.type()) && !mayFail?.test(message.text()) && faults.push(message.text()),
    );
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    page.on(
      "request",
      (request) =>
        /^http/.test(request.url()) && !request.url().startsWith(address.split("#")[0]) && faults.push(request.url()),
    );
    try {
      // Any link that names no view opens on Cores, whatever insights there are.
      await page.goto(address.includes("#") ? address : `${address}#trace=0`);
      await settled(page);
      await run(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.removeAllListeners(undefined, { behavior: "ignoreErrors" });
      for (const key of ["Control", "Shift"]) await page.keyboard.up(key);
      await page.evaluate(() => sessionStorage.clear());
      await (screen ? page.close() : page.setViewportSize(viewport).then(() => page.goto("about:blank")));
    }
  });
}

// Nothing is loading, and the last answers have been laid out.
export const settled = (page) =>
  eventually(
    () =>
      page.evaluate(async () => {
        for (let frame = 0; frame < 3; frame++) {
          if (!document.querySelector("main > *") || document.querySelector("[aria-busy=true]")) return false;
          await new Promise(requestAnimationFrame);
        }
        return true;
      }),
    true,
  );

export const table = (page, label) => page.locator(`[role$=grid][aria-label="${label}"]`);
export const column = (page, label, key) => table(page, label).locator(`.body [data-key="${key}"]`).allTextContents();
export const row = (page, label, name) =>
  table(page, label).locator(".body [data-key=name]").getByText(name, { exact: true }).first();
export const click = (page, name, role = "button") => page.getByRole(role, { name, exact: true }).click();
export const textOf = (page, selector) =>
  page.locator(selector).evaluateAll((all) => all.map((each) => each.innerText).join("\n"));
export const pickedNames = (page) => page.locator("[role=row][aria-selected=true] [data-key=name]").allTextContents();
export const currentTab = async (page) => (await textOf(page, "[role=tab][aria-selected=true]")).split("\n").at(-1);

// Goes to a view, through its group. A group's tooltip lists its views.
export async function openTab(page, title) {
  const tab = page.getByRole("tab", { name: title, exact: true }).last();
  for (const group of (await tab.count()) ? [] : await page.locator(".top [role=tab]").all()) {
    if (!(await group.getAttribute("title")).split(/, |: /).includes(title)) continue;
    await group.click();
  }
  await tab.click();
  await settled(page);
}

// Firefox's driver makes no double clicks, so there the details' button stands in.
export async function openSource(page, name) {
  await row(page, "Functions", name)[isFirefox ? "click" : "dblclick"]();
  if (isFirefox) await click(page, "View Source");
  await eventually(() => currentTab(page), "Source");
}

export const inAddress = (page, key) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get(key);

// The range above the chart, in milliseconds.
export async function shownRange(page) {
  return (await textOf(page, ".range strong")).match(/[\d.]+/g).map((seconds) => Math.round(seconds * 1000));
}

// A point of a chart: `share` of the way along its time axis, and near the bottom of `lane`. With no lane, in its utilization.
export async function spot(page, share, lane, chart = page.locator(".timeline").first()) {
  const box = await chart.locator("canvas").boundingBox();
  const [left, top, height] = await chart.evaluate((element) =>
    ["--gutter", "--lanes-top", "--lane"].map((name) => parseFloat(element.style.getPropertyValue(name))),
  );
  return [
    box.x + left + share * (box.width - left - 16),
    box.y + (lane === undefined ? 40 : top + (lane + 0.8) * height),
  ];
}

// The tooltip there. The pointer keeps moving, since a late change of layout can take the spot from under it.
export const hoverShows = (page, expected, ...where) =>
  eventually(async () => {
    await page.mouse.move(...(await spot(page, ...where)));
    return textOf(page, ".tooltip");
  }, expected);

export async function dragAcross(page, from, to, beforeRelease) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await beforeRelease?.();
  await page.mouse.up();
}

// The colour that the first chart has painted at a point of the page, as [red, green, blue].
export const colorAt = (page, point) =>
  page
    .locator("canvas")
    .first()
    .evaluate((canvas, [x, y]) => {
      const box = canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(canvas, -Math.floor((x - box.x) * devicePixelRatio), -Math.floor((y - box.y) * devicePixelRatio));
      return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }, point);

export const swatchOf = (page, label, name) =>
  row(page, label, name).evaluate((cell) =>
    getComputedStyle(cell.closest("[role=row]").querySelector(".swatch")).backgroundColor.match(/\d+/g).map(Number),
  );

// Does `act` while the server is stopped, and returns once the page has had all that it asked for meanwhile.
export async function whileStopped(page, server, act) {
  const unanswered = new Set();
  page.on("request", (request) => unanswered.add(request));
  for (const ending of ["requestfinished", "requestfailed"]) page.on(ending, (request) => unanswered.delete(request));
  server.kill("SIGSTOP");
  try {
    await act();
  } finally {
    server.kill("SIGCONT");
  }
  await eventually(() => unanswered.size, 0);
  await settled(page);
}

// Gives the file's bytes. Firefox's driver tells of no download, so there the folder is watched.
export async function saved(page, format, view) {
  const name = `${view}.${format.toLowerCase()}`;
  const path = join(downloads, name);
  await click(page, "Save");
  const [download] = await Promise.all([
    isFirefox || page.waitForEvent("download"),
    click(page, `Save as ${format}`, "menuitem"),
  ]);
  if (!isFirefox) await download.saveAs(join(downloads, download.suggestedFilename()));
  await eventually(() => [readdirSync(downloads), statSync(path).size > 0], [[name], true]);
  const bytes = readFileSync(path);
  rmSync(path);
  return bytes;
}

// Writes a report, and gives its file: address.
export function report(file, ...words) {
  output("report", ...words, "-o", file);
  return pathToFileURL(join(scratch, file));
}
