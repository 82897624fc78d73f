// A game inside someone else's site.
import { once } from "node:events";
import { createServer } from "node:http";
import { cellsOn, expect, expectAccessible, fromMenu, join, playOut, press, test, throwOnce } from "./fixtures.js";
import { expectWhole, fixedGame, openRoom } from "./rooms.js";

/** Another site, whose page is whatever its `html` is. */
async function blog() {
  const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(site.html));
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(site, { url: `http://127.0.0.1:${site.address().port}/` });
}

async function snippetIn(page) {
  await expect(page.locator("textarea")).toHaveCount(0);
  await press(page, "Show on a site or a stream");
  return page.getByLabel("HTML for a blog or a site").inputValue();
}

test("a site shows a live game and its replay from their snippets, without a token or the join code", async ({
  device,
}) => {
  const [ana, bo, site] = [await device(), await device(), await blog()];
  const invite = await openRoom(ana, "Ana", { settings: { ...fixedGame(4), title: "Picnic" } });
  const code = invite.split("/").at(-1);
  await join(bo, invite, "Bo");
  await fromMenu(ana, "Invite people");
  site.html = await snippetIn(ana);
  await press(ana, "Close");

  // In the host's own browser, where her token is.
  const [reader, frames] = [await ana.context().newPage(), []];
  await reader.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get: () => console.error(`an embed used ${name}`) });
  });
  reader.on("websocket", (socket) => {
    for (const way of ["framesent", "framereceived"]) socket.on(way, ({ payload }) => frames.push(payload));
  });
  await reader.goto(site.url);
  const embed = reader.frameLocator("iframe");
  await expect(embed.getByRole("heading")).toHaveText("Waiting for the game to start");
  await press(ana, "Start the game");
  await throwOnce([ana, bo]);
  await expect(embed.locator(".last-move")).toContainText("throws 1");
  await expect.poll(async () => (await cellsOn(embed)).sort()).toEqual([0, 1]);
  await playOut([ana, bo]);
  const result = (await ana.locator(".result h1 > span:last-child").textContent()).trim();
  await expect(embed.getByRole("heading")).toContainText(result);
  await expect(embed.getByRole("button")).toHaveCount(0);
  expect(frames.join()).toContain('"finished"');
  expect(frames.join()).not.toMatch(new RegExp(`"token":"|"${code}"`));

  await bo.getByRole("link", { name: "Replay" }).click();
  await expect(bo.locator(".caption")).toHaveText(/^Picnic · .*20\d\d/);
  site.html = await snippetIn(bo);
  const overlay = await bo.getByLabel("For a stream").inputValue();
  await reader.reload();
  await press(embed, "One throw on");
  await expect(embed.getByRole("heading")).toContainText("Throw 1 of 7");
  await expect(embed.locator(".caption")).toContainText("Picnic");

  await reader.setViewportSize({ width: 320, height: 480 });
  await reader.goto(overlay.split("?")[0]);
  await expectWhole(reader, ".beside");
  await expectAccessible(reader);
  await reader.goto(overlay);
  await expect(reader.getByRole("heading")).not.toContainText(/Throw 0|Checking/);
  await expect(reader.locator("html")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  await reader.goto(invite.replace("/r/", "/embed/w/"));
  await expect(reader.getByText("This needs the watch-only code")).toBeVisible();

  ana.expectedErrors = /frame-ancestors/;
  site.html = `<iframe src="${invite}"></iframe>`;
  const refused = reader.waitForEvent("console", (message) => /frame-ancestors/.test(message.text()));
  await reader.goto(site.url);
  await refused;
  site.close();
});
