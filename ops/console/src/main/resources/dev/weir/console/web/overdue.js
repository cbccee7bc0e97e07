// Says so when an answer is late, since a node that hangs keeps its connections open and fails nothing.

import { h, render } from './dom.js';
import { notice } from './parts/notices.js';
import { clock } from './words.js';

const PATIENCE_MILLIS = 2000;
const PROBE_MILLIS = 1000;

const sleep = (millis) => new Promise((resume) => setTimeout(resume, millis));

const nodeAnswers = () => fetch(new URL('health', location.origin + location.pathname), { signal: AbortSignal.timeout(PROBE_MILLIS) })
  .then((response) => response.ok, () => false);

/** Null takes the notice away. */
export function showOverdue(tone, text) {
  render(document.getElementById('overdue'), tone && notice(tone, text));
  document.getElementById('page').classList.toggle('stale', Boolean(tone));
}

/** Watches a load until the signal says that it is over. If the node hangs and comes back, it calls startAgain. */
export async function watchLoad(over, shownAt, startAgain) {
  await sleep(PATIENCE_MILLIS);
  const age = shownAt ? ` What you see is from ${clock(shownAt)}.` : '';
  let hung = false;
  while (!over.aborted) {
    const [answers] = await Promise.all([nodeAnswers(), sleep(PROBE_MILLIS / 2)]);
    if (over.aborted) return;
    if (answers && hung) return startAgain();
    hung = !answers;
    showOverdue(hung ? 'bad' : 'warn', (hung ? `Weir at ${location.host} is not answering.` : 'The cluster is slow to answer.') + age);
  }
}
