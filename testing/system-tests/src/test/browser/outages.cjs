// The console of node 1 of three. MonitorPagesInterop starts them, and names their processes in PIDS.
const assert = require('node:assert/strict');

const signal = (node, name) => process.kill(Number(process.env.PIDS.split(',')[node - 1]), name);

require('./browser.cjs')(({ page, see, visit }) => {
  const within = (seconds, text, state = 'visible') => page.getByText(text).first().waitFor({ timeout: seconds * 1000, state });
  const column = (title, index) => page.locator(`[data-key="${title}"] tbody td:nth-child(${index})`).allTextContents();

  return {
    async 'its-own-node-hangs'() {
      await visit('cluster');
      await see('The cluster is healthy');
      signal(1, 'SIGSTOP');
      try {
        await within(8, /is not answering\. What you see is from/);
        assert.equal(await page.locator('main.stale').count(), 1);
      } finally {
        signal(1, 'SIGCONT');
      }
      await within(5, 'is not answering', 'detached');
      await page.locator('main:not(.stale) .verdict.good').waitFor();
    },
    async 'another-node-hangs'() {
      signal(3, 'SIGSTOP');
      try {
        await page.locator('main:not(.stale) .verdict.good').waitFor({ state: 'detached', timeout: 8000 });
        await within(15, 'Partitions are offline');
      } finally {
        signal(3, 'SIGCONT');
      }
      await see('The cluster is healthy');
    },
    async 'affected-topics'() {
      signal(3, 'SIGKILL');
      await page.getByRole('row', { name: 'a-safe Short of replicas 0 1 1' }).waitFor();
      assert.deepEqual(await column('Affected topics', 1), ['z-alone', 'a-safe']);
      assert.match(await page.locator('.verdict').textContent(), /Partitions are offlineAffected: z-alone, a-safe\. Node 3 is down/);
      const { lanes, faults } = await (await page.request.get(new URL('api/cluster', page.url()).href)).json();
      const empty = lanes.filter((lane) => lane.role === 'data' && lane.partitions === 0 && lane.state !== 'ok');
      assert.ok(empty.length > 0);
      assert.deepEqual(faults.filter((fault) => empty.some(({ lane }) => fault.startsWith(`lane ${lane}:`))), []);
      assert.equal((await column('Lanes', 3)).at(-1), 'Unused');
    },
    async 'an-offline-partition'() {
      await visit('topic?name=z-alone');
      await see(/offline|no leader/);
      const answer = await page.request.post(new URL('api/produce', page.url()).href, { data: { topic: 'z-alone', value: 'x' } });
      assert.match((await answer.json()).error, /partitions are offline, among them some of 'z-alone': node 3 is down/);
    },
    async 'a-lost-majority'() {
      signal(2, 'SIGKILL');
      await visit('cluster');
      await see('The cluster has lost its majority');
      const answer = await page.request.post(new URL('api/create-topic', page.url()).href, { data: { name: 'more' } });
      assert.match((await answer.json()).error, /lost its majority: nodes 2, 3 are down/);
    },
  };
});
