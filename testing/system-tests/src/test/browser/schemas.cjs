// The Schemas page, and records with a schema. BrowserInterop makes the topic orders, and a subject with two versions whose name is markup.
const assert = require('node:assert/strict');
const run = require('./browser.cjs');

run(({ page, markup, see, click, follow, inDialog, visit }) => ({
  async 'schema-changes'() {
    await visit('topics');
    await follow('Schemas');
    await follow(markup);
    await page.locator('ins').first().waitFor();
    assert.deepEqual((await page.locator('del').allTextContents()).map((line) => line.replace(/\s+/g, ' ')), ['- "type": "int" ']);
    assert.deepEqual((await page.locator('ins').allTextContents()).map((line) => line.replace(/\s+/g, ' ')), ['+ "type": "long" ']);
    await page.getByLabel('Since version').selectOption('2');
    await see('Their texts are the same.');
    await page.getByLabel('Version', { exact: true }).selectOption('1');
    await page.locator('pre.schema', { hasText: '"int"' }).waitFor();
  },

  async 'schema-record'() {
    await visit('topic?name=orders');
    await click('Produce…');
    await inDialog('Value').fill('{"id": 42}');
    await inDialog('Subject').fill(markup);
    await click('Produce');
    await page.locator('details.record summary', { hasText: '{"id":42}' }).click();
    await follow('Schema 2');
    await page.getByRole('heading', { name: markup }).waitFor();
    await page.locator('ins').first().waitFor();
  },
}));
