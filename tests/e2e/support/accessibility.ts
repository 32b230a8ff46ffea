import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** A small laptop's window. */
export const DESKTOP = { width: 1280, height: 800 };

/** The widest layout with no panel beside the screen. */
export const TABLET = { width: 1000, height: 720 };

/** A phone's visible area. */
export const PHONE = { width: 390, height: 664 };

/** Axe takes a second for each mode, so it checks the two that between them have both palettes and both layouts. */
const DISPLAY_MODES = [
  { name: "light", colorScheme: "light", viewport: DESKTOP, runsAxe: true },
  { name: "dark", colorScheme: "dark", viewport: DESKTOP, runsAxe: false },
  { name: "tablet", colorScheme: "light", viewport: TABLET, runsAxe: false },
  { name: "phone", colorScheme: "dark", viewport: PHONE, runsAxe: true },
] as const;

/** Expects no axe violation and no sideways scrolling. With SCREENSHOTS set, saves each mode to that directory. */
export async function checkScreen(page: Page, screen: string): Promise<void> {
  const outputDirectory = process.env.SCREENSHOTS;
  for (const { name, colorScheme, viewport, runsAxe } of DISPLAY_MODES) {
    if (!runsAxe && !outputDirectory) continue;
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    if (outputDirectory)
      await page.screenshot({
        path: `${outputDirectory}/${screen}-${name}.png`,
        fullPage: true,
      });
    if (!runsAxe) continue;
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const errors = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(errors, `${screen}, ${name}`).toEqual([]);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, `${screen}, ${name}`).toBeLessThanOrEqual(viewport.width);
  }
  await page.setViewportSize(DESKTOP);
}
