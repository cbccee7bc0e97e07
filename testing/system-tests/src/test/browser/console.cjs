// Uses the console as a person would. BrowserInterop starts the node and makes its data.
const assert = require('node:assert/strict');
const run = require('./browser.cjs');

run(({ page, url, markup, screenshots, see, click, follow, inDialog, visit }) => ({
  async groups() {
    await visit('');
    await see('billing');
    assert.deepEqual(await page.locator('tbody td:first-child').allTextContents(), ['billing', markup]);
    assert.match(await page.locator('tbody tr').first().textContent(), /1m 40s/);
  },
  async keyboard() {
    await page.keyboard.press('/');
    await page.keyboard.type('IMG');
    await page.getByRole('cell', { name: 'billing' }).waitFor({ state: 'detached' });
    for (const key of ['Escape', 'j', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('heading', { name: markup }).waitFor();
    await page.reload();
    await page.getByRole('heading', { name: markup }).waitFor();
    await page.keyboard.press('2');
    await see('All topics');
  },
  async records() {
    await follow('orders');
    await see('order 119');
    await follow('Older');
    await see('order 20');
    await page.getByLabel('Show').selectOption('offset');
    await page.getByRole('textbox', { name: 'Offset' }).fill('7');
    await click('Show');
    await see('oldest first');
    await page.reload();
    await page.locator('summary').first().click();
    assert.deepEqual(await page.locator('details[open] pre').allTextContents(), [markup, 'order 7']);
    assert.equal(await page.locator('main img').count(), 0);
  },
  async move() {
    await visit('group?name=billing');
    await click('Move…');
    await inDialog('Move to').selectOption('start');
    await click('Preview');
    await see('It will read 19 records again');
    await page.screenshot({ path: `${screenshots}/move-plan.png` });
    await click('Move the group');
    await see('1m 59s');
  },
  async delete() {
    await visit('topic?name=orders&from=start');
    await click('Delete records…');
    const offset = page.getByRole('dialog').getByRole('textbox', { name: 'Offset' });
    await offset.fill('999');
    await click('Preview');
    await see('Offset 999 is past the end');
    await offset.fill('30');
    await click('Preview');
    await see('billing has yet to read 30 of them');
    // Enter goes back, and deletes nothing.
    await page.keyboard.press('Enter');
    await click('Preview');
    await click('Delete 30 records');
    await see('order 79');
  },
  async 'create-and-tail'() {
    await visit('topics');
    await click('Create topic…');
    await inDialog('Name').fill('fresh');
    await click('Create');
    await see('Nothing has been written here');
    await click('Tail');
    await see('Waiting for records');
    await click('Produce…');
    await inDialog('Value').fill('{"id":12345678901234567890}');
    await click('Produce');
    await page.locator('summary').click();
    await see('"id": 12345678901234567890');
    await page.request.post(`${url}/api/produce`, { data: { topic: 'fresh', value: 'from elsewhere' } });
    await see('from elsewhere');
    assert.equal(await page.locator('details[open]').count(), 1);
  },
  async wide() {
    await visit('topic?name=wide&tab=partitions');
    await see('1–50 of 10,000');
    await page.keyboard.press(']');
    await see('51–100 of 10,000');
  },
  async pipelines() {
    await visit('pipelines');
    await page.getByRole('region', { name: 'broken' }).getByText('no_such_input').waitFor();
    const stuck = page.getByRole('region', { name: 'stuck' });
    await stuck.getByText('By partition').waitFor();
    await stuck.getByText(/Cannot connect: .* cannot be reached|A write failed: .* cannot be reached/).waitFor();
    await stuck.getByText(/A retry after/).waitFor();
    assert.equal(await stuck.locator('.tile', { hasText: 'In flight' }).locator('dd').first().textContent(), '3');
  },
  async 'plots-in-the-dark'() {
    await visit('group?name=billing');
    // A line needs a sample from the history beside the present value.
    await page.locator('weir-plot .line[d*=L]').first().waitFor({ state: 'attached' });
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const light = await background();
    await page.keyboard.press('t');
    await page.reload();
    await see('Records behind');
    assert.notEqual(await background(), light);
  },
  async verdict() {
    await page.keyboard.press('1');
    await see('1 of 2 groups is late');
  },
  async failures() {
    await visit('topic?name=absent');
    await see("Topic 'absent' does not exist");
    await visit('cluster');
    await see('One node, and it is up');
    await page.context().setOffline(true);
    await see('What you see is from');
  },
}));
