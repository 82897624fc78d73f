// Draws the home screen's icons in web/app/ from web/icon.svg: `node scripts/draw-icons.js /usr/bin/chromium`.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const icon = readFileSync(new URL("../web/icon.svg", import.meta.url), "utf8");
/** A phone cuts this one to a shape of its own, so its colour fills it and the picture keeps clear of the edges. */
const square = icon
  .replace(/viewBox="[^"]*"/, 'viewBox="-8 -8 80 80"')
  .replace(/<rect [^>]*fill/, '<rect x="-8" y="-8" width="80" height="80" fill');
const ICONS = { "icon-192": icon, "icon-512": icon, "square-180": square, "square-512": square };

const browser = await chromium.launch({ executablePath: process.argv[2] });
for (const [name, picture] of Object.entries(ICONS)) {
  const side = Number(name.split("-")[1]);
  const page = await browser.newPage({ viewport: { width: side, height: side } });
  await page.goto(`data:image/svg+xml,${encodeURIComponent(picture)}`);
  const path = fileURLToPath(new URL(`../web/app/${name}.png`, import.meta.url));
  await page.screenshot({ path, omitBackground: true });
}
await browser.close();
