// Which fields the listeners read, with trusted input.
import type { Page } from "@playwright/test";
import { replay } from "../support/replay.ts";
import { expect, test } from "./fixture.ts";
import { PRESS, startListening, takeEvents, takeKeyEvents } from "./listening.ts";

const inShadowRoot = (html: string, attributes = "") =>
  `<x-field ${attributes}><template shadowrootmode="open">${html}</template></x-field>`;
const withAttribute = (name: string) => (value: string) => `<input data-field ${name}="${value}">`;

const SECRET_FIELDS = [
  ...[
    ...[
      "pinCode",
      "pincode",
      "pin2",
      "otpCode",
      "TOTPCode",
      "code2fa",
      "ssn",
      "user_ssn",
      "IBANNumber",
      "iban",
    ],
    ...["apiKey", "api_key", "privateKey", "accessToken", "token", "card", "cardNo", "cvv2", "newpass"],
  ].map(withAttribute("name")),
  ...["Passport number", "Social Security number", "6-digit code", "Mot de passe"].map(
    withAttribute("placeholder"),
  ),
  withAttribute("class")("form-control otp-input"),
  withAttribute("title")("Your PIN"),
  withAttribute("maxlength")("1"),
  withAttribute("style")("width: 40px; height: 48px"),
  withAttribute("style")("font-family: text-security-disc"),
  '<textarea data-field name="passphrase"></textarea>',
  "<label>Recovery phrase <textarea data-field></textarea></label>",
  '<div data-field contenteditable aria-label="Private key"></div>',
  "<style>.masked { -webkit-text-security: disc }</style><input data-field class=masked>",
  '<div style="-webkit-text-security: circle"><div data-field contenteditable></div></div>',
  '<b id=a>Enter</b><b id=b>password</b><input data-field aria-labelledby="a missing b">',
  inShadowRoot("<b id=a>PIN</b><input data-field aria-labelledby=a>"),
  inShadowRoot("<input data-field>", 'label="Password"'),
  inShadowRoot("<input data-field>", 'autocomplete="one-time-code"'),
  ...["matches", "nodeType", "shadowRoot", "closest", "getAttribute"].map(
    (name) => `<form data-stillyou-ignore><input name=${name}><input name=${name}><input data-field></form>`,
  ),
];

const ORDINARY_FIELDS = [
  ...["bg-card text-card-foreground", "card", "shadow-card no-underline", "spinner"].map(
    withAttribute("class"),
  ),
  ...["Search passports", "Search Compass", "Card title", "Shipping address", "Secretary", "Keywords"].map(
    withAttribute("placeholder"),
  ),
  ...["passenger", "bypassCode", "author", "accountName", "opinion", "postCode"].map(withAttribute("name")),
  // An input that grows with its text, as a combo box has.
  withAttribute("style")("width: 2px"),
  "<label>Note <textarea data-field>I forgot my password</textarea></label>",
  "<div id=a>Note <div data-field contenteditable aria-labelledby=a>a secret</div></div>",
  '<b id=a>Subject</b><input data-field aria-labelledby="a">',
  "<form><input name=matches><input name=nodeType><input name=shadowRoot><input data-field></form>",
  inShadowRoot("<textarea data-field></textarea>", 'label="Comment"'),
];

// Playwright's own selectors fail on a form with a control named `shadowRoot`, so these helpers use the DOM's.
const setContent = (page: Page, html: string) =>
  page.evaluate((html) => document.querySelector("main")?.setHTMLUnsafe(html), html);

async function isKeyRead(page: Page): Promise<boolean> {
  await replay(page, PRESS);
  return (await takeKeyEvents(page)).length > 0;
}

/** Those of `fields` in which a press is read. */
async function findReadFields(page: Page, fields: string[]): Promise<string[]> {
  const readFields = [];
  for (const html of fields) {
    await setContent(page, html);
    await page.evaluate(() => {
      const root = document.querySelector("x-field")?.shadowRoot ?? document;
      (root.querySelector("[data-field]") as HTMLElement).focus();
    });
    if (await isKeyRead(page)) readFields.push(html);
  }
  return readFields;
}

test.beforeEach(({ page, app }) => startListening(page, app));

test("no secret field is read", async ({ page }) => {
  expect(await findReadFields(page, SECRET_FIELDS)).toEqual([]);
});

test("every ordinary field is read", async ({ page }) => {
  expect(await findReadFields(page, ORDINARY_FIELDS)).toEqual(ORDINARY_FIELDS);
});

test("an editor on EditContext is read", async ({ page }) => {
  await setContent(page, "<div id=editor tabindex=0></div>");
  await page.focus("#editor");
  expect(await isKeyRead(page)).toBe(false);
  await page.evaluate("editor.blur(); editor.editContext = new EditContext(); editor.focus()");
  expect(await isKeyRead(page)).toBe(true);
});

for (const change of [
  "field.type = 'password'",
  "field.placeholder = 'PIN'",
  "field.style.webkitTextSecurity = 'disc'",
  "field.parentElement.dataset.stillyouIgnore = ''",
]) {
  test(`a focused field is no longer read after ${change}`, async ({ page }) => {
    await setContent(page, "<input id=field>");
    await page.focus("#field");
    expect(await isKeyRead(page)).toBe(true);
    await page.evaluate(change);
    expect(await isKeyRead(page)).toBe(false);
  });
}

test("a field stays secret once its mask is removed", async ({ page }) => {
  await setContent(page, '<input id=field style="-webkit-text-security: disc">');
  await page.focus("#field");
  await page.evaluate("field.removeAttribute('style')");
  expect(await isKeyRead(page)).toBe(false);
});

test("a change of focus within a shadow root is noticed", async ({ page }) => {
  await setContent(page, inShadowRoot("<input id=first><input type=password>"));
  await page.focus("#first");
  expect(await isKeyRead(page)).toBe(true);
  await page.keyboard.press("Tab");
  await takeEvents(page);
  expect(await isKeyRead(page)).toBe(false);
});

const KEYPAD = `<div style="position: fixed; inset: 0"></div>
  <div data-stillyou-ignore style="position: fixed; inset: 0 0 0 300px"><button style="width: 100%; height: 100%"></div>`;

for (const [location, html] of Object.entries({ document: KEYPAD, "shadow root": inShadowRoot(KEYPAD) })) {
  test(`the mouse is not read over an ignored keypad in a ${location}`, async ({ page }) => {
    await setContent(page, html);
    await page.mouse.move(100, 100, { steps: 2 });
    await page.mouse.click(400, 100);
    await page.mouse.click(500, 200);
    await page.mouse.wheel(0, 10);
    await page.mouse.move(200, 100);
    const events = await takeEvents(page);
    expect(events.map(({ event }) => event)).toEqual(["mousemove", "mousemove", "blur", "mousemove"]);
    expect(events[2]?.timeMs).toBe(events[1]?.timeMs);
  });
}
