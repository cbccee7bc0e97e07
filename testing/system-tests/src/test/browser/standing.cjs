// A node with many groups, long names and pipelines in trouble. MonitorPagesInterop starts it.
const assert = require('node:assert/strict');
const fs = require('node:fs');

require('./browser.cjs')(({ page, url, markup: longName, screenshots, see, click, follow, visit }) => {
  const api = (path, body) => page.evaluate(([address, json]) => fetch(address, {
    signal: AbortSignal.timeout(20000), ...json && { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: json },
  })
    .then(async (answer) => (answer.ok ? answer.json() : answer.status)), [`${url}/api/${path}`, body && JSON.stringify(body)]);
  const pipeline = (name) => page.getByRole('region', { name });
  const stateOf = (name, state) => pipeline(name).locator('header .badge', { hasText: state }).waitFor();
  const workOf = async (name) => (await api(`pipelines?q=${name}`)).pipelines.rows[0].work;
  const scrolled = () => page.evaluate(() => Math.round(window.scrollY));

  async function assertInView(address, text) {
    await visit(address);
    await see(text);
    const outside = await page.evaluate(() => [...document.querySelectorAll('td, h1, button, .tile, summary > *')]
      .filter((element) => element.getBoundingClientRect().right > document.documentElement.clientWidth).map((element) => element.textContent));
    assert.deepEqual(outside, [], `${address} at ${page.viewportSize().width}`);
  }

  return {
    async 'log-in'() {
      // The browser itself must remember the password, as it does after its prompt.
      await page.goto(`${url}/health`);
      await page.goto(`${url.replace('//', '//root:secret@')}/api/session`);
      await visit('groups');
      await see('root');
    },
    async 'the-worst-is-first'() {
      await see('cannot go on from where it stands');
      assert.equal(await page.locator('.verdict a').textContent(), longName);
      const first = page.locator('tbody tr').first();
      assert.equal(await first.locator('a').textContent(), longName);
      assert.match(await first.textContent(), /Past end.*A commit is past the end/);
      assert.doesNotMatch(await first.textContent(), /Caught up/);
    },
    async 'paging-and-back'() {
      await page.getByRole('link', { name: 'Next' }).scrollIntoViewIfNeeded();
      const bottom = await scrolled();
      await follow('Next');
      await see('51–100 of');
      const { y } = await page.locator('tbody tr').first().boundingBox();
      assert.ok(y > 0 && y < 200, `the first row is at ${y}`);
      await page.getByRole('link', { name: 'idle-090' }).scrollIntoViewIfNeeded();
      const place = await scrolled();
      assert.ok(place > 500);
      await follow('idle-090');
      await see('Records behind');
      await page.goBack();
      await see('51–100 of');
      assert.equal(await scrolled(), place);
      assert.equal(await page.evaluate(() => document.activeElement.textContent), 'idle-090');
      await page.goBack();
      await see('1–50 of');
      assert.equal(await scrolled(), bottom);
    },
    async 'a-stale-list'() {
      await visit('topic?name=orders');
      await page.locator('.record').first().waitFor();
      await api('produce', { topic: 'orders', value: 'afterwards' });
      await see('records have been written or deleted since');
      assert.equal(await page.locator('.record').count(), 40);
      await click('Refresh');
      await see('afterwards');
      assert.equal(await page.getByText('written or deleted since').count(), 0);
    },
    async 'pipelines-in-trouble'() {
      await visit('pipelines');
      await stateOf('half', 'Stuck');
      await pipeline('half').getByText('3 in, 0 out').waitFor();
      await pipeline('half').getByText('Last write failed').waitFor();
      await stateOf('away', 'Stuck');
      await pipeline('away').getByRole('row', { name: `kafka_franz at ${process.env.SINK}` }).getByText(/No answer|Last write failed/).waitFor();
      await pipeline('away').getByText(`to root.output at ${process.env.SINK}`).waitFor();
      await pipeline('away').getByText(`cannot write to ${process.env.SINK}`).first().waitFor();
    },
    async 'pause-and-resume'() {
      await stateOf('copy', 'Running');
      await pipeline('copy').getByRole('button', { name: 'Pause' }).click();
      await stateOf('copy', 'Paused');
      const before = await workOf('copy');
      await page.waitForTimeout(500);
      assert.equal((await workOf('copy')).received, before.received);
      fs.appendFileSync(`${process.env.PIPELINES}/copy.yaml`, '# changed\n');
      await pipeline('copy').getByText('0 in, 0 out', { exact: true }).waitFor();
      await stateOf('copy', 'Paused');
      await click('Resume');
      await stateOf('copy', 'Running');
      await pipeline('copy').getByText(/^[1-9]\d* in, [1-9]\d* out/).waitFor();
    },
    async 'long-names-and-phones'() {
      for (const width of [1280, 1024, 800, 375]) {
        await page.setViewportSize({ width, height: 800 });
        const pages = {
          groups: 'idle-000', [`group?name=${longName}`]: 'Records behind', topics: 'All topics', 'group?name=fresh': 'Members',
          [`topic?name=${longName}&tab=groups`]: 'idle-000', pipelines: 'Waiting for', 'topic?name=orders': 'afterwards', cluster: 'Nodes',
        };
        for (const [index, [address, text]] of Object.entries(pages).entries()) {
          await assertInView(address, text);
          await page.screenshot({ path: `${screenshots}/width-${width}-${index}.png` });
        }
      }
    },
    async 'log-out'() {
      await click('Log out');
      await see('You are logged out');
      assert.equal(await page.getByText('root').count(), 0);
      // Headless Chromium has no prompt, but says when it would show one.
      const devtools = await page.context().newCDPSession(page);
      await devtools.send('Fetch.enable', { handleAuthRequests: true, patterns: [{ urlPattern: '*/api/session' }] });
      devtools.on('Fetch.requestPaused', ({ requestId }) => devtools.send('Fetch.continueRequest', { requestId }));
      devtools.on('Fetch.authRequired', ({ requestId }) => devtools.send('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response: 'CancelAuth' } }));
      assert.equal(await api('session'), 401);
    },
  };
});
