// A node whose only group has a member and no commit. MonitorPagesInterop starts it.
const assert = require('node:assert/strict');

require('./browser.cjs')(({ page, see, follow, visit }) => ({
  async 'no-group-can-be-judged'() {
    await visit('groups');
    await see('No group can be judged');
    await see('~40 records that it could read');
    assert.equal(await page.locator('.verdict.good').count(), 0);
  },
  async 'members-and-partitions'() {
    await follow('fresh');
    await see('Members');
    const rowIn = (title) => page.locator(`[data-key="${title}"] tbody tr`).first().textContent();
    assert.match(await rowIn('Members'), /127\.0\.0\.1orders \/ 0-3No commit.*~40$/);
    assert.match(await rowIn('Partitions'), /~10.*worker-[-\w]+127\.0\.0\.1$/);
  },
}), { httpCredentials: { username: 'root', password: 'secret' } });
