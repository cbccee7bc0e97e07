// Plans, tails and searches. BrowserInterop starts the node, whose users are root and ann, and makes its data.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const run = require('./browser.cjs');

const ROOT = { username: 'root', password: 'secret' };

run(({ page, url, markup, screenshots, see, click, follow, inDialog, visit }) => {
  const call = async (path, data) => {
    const response = await page.request.post(`${url}/api/${path}`, { data });
    assert.equal(response.status(), 200, await response.text());
    return response.json();
  };
  const carryOut = async (path, data) => call('confirm', { plan: (await call(path, data)).plan });
  const listed = () => page.locator('details.record').count();
  const shoot = (name) => page.screenshot({ path: `${screenshots}/${name}.png` });

  /** What the work does, the tail finds all at once. */
  async function betweenPolls(work) {
    let resume;
    await new Promise((held) => page.route('**/api/records?*', async (route) => {
      await new Promise((resolve) => held((resume = resolve)));
      await route.continue();
    }, { times: 1 }));
    await work();
    resume();
  }

  async function write(topic, from, to) {
    const { brokers } = await (await page.request.get(`${url}/api/session`)).json();
    const login = ['security.protocol=sasl_plaintext', 'sasl.mechanism=PLAIN', `sasl.username=${ROOT.username}`, `sasl.password=${ROOT.password}`];
    const input = Array.from({ length: to - from }, (_, index) => `n${from + index}.\n`).join('');
    execFileSync('kcat', ['-P', '-b', brokers, '-t', topic, ...login.flatMap((setting) => ['-X', setting])], { input });
  }

  return {
    async tail() {
      await call('create-topic', { name: 'live' });
      await visit('topic?name=live&tail=1');
      await see('Waiting for records');
      await betweenPolls(() => write('live', 0, 80));
      await see('n79.');
      assert.equal(await listed(), 80);
      await betweenPolls(() => write('live', 80, 290));
      await see('has skipped up to 10.');
      await betweenPolls(async () => {
        await write('live', 290, 295);
        await carryOut('plan-delete', { topic: 'live', before: 293 });
      });
      await see('Up to 3 records had been deleted');
      await see('has skipped up to 10.');
      await see('so 82 earlier records went off its end');
      assert.equal(await listed(), 200);
      await shoot('tail-notes');
      await click('Produce…');
      await inDialog('Value').fill('typed');
      await click('Produce');
      await page.locator('details.record').getByText('typed').first().waitFor();
      assert.equal(await listed(), 200);
      await see('so 83 earlier records went off its end');
      await betweenPolls(async () => {
        await carryOut('plan-delete-topic', { topic: 'live' });
        await call('create-topic', { name: 'live' });
        await write('live', 1000, 1002);
      });
      await see('the tail began again');
      assert.equal(await listed(), 2);
    },
    async 'offsets-and-times'() {
      await visit('topic?name=orders');
      await page.getByLabel('Show').selectOption('offset');
      await page.getByRole('textbox', { name: 'Offset' }).fill('1,500');
      await click('Show');
      await see('{"n":1500}');
      await click('Delete records…');
      await inDialog('Delete').selectOption('time');
      await inDialog('Local time').fill('12345-01-31T12:00');
      await click('Preview');
      await see('Give a date and a time, with a year of four digits.');
      await inDialog('Local time').fill('2999-03-31T02:30');
      await click('Preview');
      await see('Your clocks skip that time');
      await inDialog('Local time').fill('2999-01-31T13:00');
      await click('Preview');
      await see('The time is 2999-01-31 13:00:00 UTC+01:00, which is 2999-01-31 12:00:00 UTC.');
      await see('so the position was moved to the end');
      await shoot('delete-plan');
      await click('Back');
      await click('Cancel');
    },
    async 'deleted-link'() {
      await visit('topic?name=orders&partitions=0&from=7&limit=1');
      await see('{"n":7}');
      await carryOut('plan-delete', { topic: 'orders', before: 10 });
      await page.reload();
      await see('This record has been deleted');
      assert.equal(await listed(), 0);
      await shoot('deleted-record');
      await follow('Show the records after it');
      await see('Records at this position have been deleted');
      await visit('topic?name=orders&partitions=0&from=5000&limit=1');
      await see('There is no such record');
    },
    async search() {
      await follow('Search');
      await page.getByLabel('Search for').fill(':1999}');
      await click('Search');
      await see('The search is complete: 1 match in 1,990 records.');
      await page.getByRole('combobox', { name: 'By' }).selectOption('filter');
      await page.getByLabel('Search for').fill('this.n >');
      await click('Search');
      await see('The filter cannot be used');
      await page.getByLabel('Search for').fill('this.n % 30 == 0');
      await click('Search');
      await see('Stopped: 50 matches in 1,491 records. Up to 499 are left.');
      await click('Search on');
      await see('The search is complete: 66 matches');
      assert.equal(await listed(), 66);
    },
    async 'search-is-cancelled'() {
      await page.getByLabel('Search for').fill('range(0, this.n + 200000).any(n -> n.string() == "x")');
      await click('Search');
      await see(/Searching: 0 matches in [1-9].* are left/);
      await page.getByRole('progressbar').waitFor();
      await shoot('searching');
      await click('Cancel');
      await see('Stopped: 0 matches');
      let searches = 0;
      page.on('request', (request) => request.url().includes('/api/search') && searches++);
      for (let refresh = 0; refresh < 2; refresh++) await page.waitForResponse('**/api/topic?*');
      assert.equal(searches, 0);
    },
    async headers() {
      await visit('topic?name=live');
      await click('Produce…');
      await inDialog('Headers').fill('hop=a\nhop=b');
      await click('Produce');
      await follow('partition 0, offset 2');
      await see('hop');
      assert.deepEqual(await page.locator('details[open] pre').allTextContents(), ['a', 'b']);
    },
    async settings() {
      await visit('topic?name=live&tab=settings');
      await click('Edit settings…');
      await inDialog('Settings').fill('retention.ms=soon');
      await click('Preview');
      await page.getByRole('alert').getByText(/retention.ms.*\.$/).waitFor();
      await inDialog('Settings').fill('cleanup.policy=compact');
      await click('Preview');
      await see('may be deleted for good');
      await shoot('settings-plan');
      await click('Change 1 setting');
      await see('topic that is only compacted');
      assert.ok(await page.getByRole('button', { name: 'Delete records…' }).isDisabled());
      await click('Edit settings…');
      assert.equal(await inDialog('Settings').inputValue(), 'cleanup.policy=compact\n');
      await inDialog('Settings').fill('');
      await click('Preview');
      await click('Change 1 setting');
      await page.getByText('topic that is only compacted').waitFor({ state: 'detached' });
    },
    async 'refused-and-tried-again'() {
      await visit(`group?name=${encodeURIComponent(markup)}`);
      await click('Move…');
      await inDialog('Move to').selectOption('end');
      await click('Preview');
      await see('It will skip 1,900 records');
      await carryOut('plan-move', { group: markup, to: 200 });
      await click('Move the group');
      await see('have changed since the plan was made');
      await carryOut('plan-move', { group: markup, to: 100 });
      await click('Move the group');
      await see('Moved the group in 1 partition.');
    },
    async 'without-rights'() {
      const ann = await page.context().browser().newPage({ httpCredentials: { username: 'ann', password: 'hers' }, viewport: { width: 390, height: 800 } });
      for (const [address, reason] of [
        ['topics', 'This needs the right to create'],
        [`group?name=${encodeURIComponent(markup)}`, 'This needs the right to delete group'],
        ['topic?name=orders', "This needs the right to write topic 'orders'."],
      ]) {
        await ann.goto(`${url}/#/${address}`);
        await ann.getByText(reason).waitFor();
        assert.equal(await ann.locator('.actions button:enabled, main img').count(), 0);
      }
      await ann.screenshot({ path: `${screenshots}/disabled-actions.png` });
      await ann.close();
    },
    async 'delete-group-and-topic'() {
      await click('Delete group…');
      await see('This deletes the group and all its commits');
      await click('Delete the group');
      await page.waitForURL('**/#/groups');
      await visit('topic?name=orders');
      await click('Delete topic…');
      await see('It holds 1,990 records now');
      await shoot('delete-topic-plan');
      await click('Delete the topic');
      await see('All topics');
      assert.deepEqual(await page.locator('tbody td:first-child').allTextContents(), ['live']);
      assert.equal((await (await page.request.get(`${url}/api/groups`)).json()).groups.total, 0);
    },
    async 'a-proxy-answers'() {
      await page.route('**/api/topics?*', (route) => route.fulfill({ status: 502, contentType: 'text/html', body: '<h1>Bad Gateway</h1>' }));
      await see('answered in its place, with status 502.');
    },
  };
}, { httpCredentials: ROOT, timezoneId: 'Europe/Berlin' });
