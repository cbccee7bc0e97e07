// Drives Chromium for the scripts beside this one. Their arguments are the console's address, a name that is markup, and a folder.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { chromium } = require('playwright-core');

const [url, markup, screenshots] = process.argv.slice(2);

const toolsFor = (page) => ({
  page, url, markup, screenshots,
  see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
  click: (name) => page.getByRole('button', { name, exact: true }).click(),
  follow: (name) => page.getByRole('link', { name, exact: true }).first().click(),
  inDialog: (label) => page.getByRole('dialog').getByLabel(label).filter({ visible: true }).first(),
  visit: (address) => page.goto(`${url}/#/${address}`),
});

/** Runs the steps in order. An error in the page, or a request to any other address, fails the step. */
module.exports = async (stepsWith, pageOptions = {}) => {
  const browser = await chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
  try {
    const faults = [];
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, ...pageOptions });
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => message.type() === 'error' && !message.text().startsWith('Failed to load') && faults.push(message.text()));
    page.on('request', (request) => /^https?:/.test(request.url()) && new URL(request.url()).origin !== url && faults.push(request.url()));
    for (const [name, step] of Object.entries(stepsWith(toolsFor(page)))) {
      console.log(name);
      try {
        await step();
      } finally {
        await page.screenshot({ path: `${screenshots}/${name}.png` });
        assert.deepEqual(faults, []);
      }
    }
    console.log('done');
  } finally {
    await browser.close();
  }
};
