// A share group of two members on one partition. MonitorPagesInterop starts it.
const assert = require('node:assert/strict');

require('./browser.cjs')(({ page, see, follow, visit }) => ({
  async 'a-share-group'() {
    await visit('groups');
    await follow('workers');
    await see('share group');
    await see('2 members');
    const tile = (label) => page.locator('.tile', { has: page.locator(`dt:text-is("${label}")`) }).locator('dd').first().textContent();
    assert.deepEqual(await Promise.all(['Waiting', 'In flight', 'Redeliveries', 'Given up'].map(tile)), ['7', '2', '3', '1']);
  },
}));
