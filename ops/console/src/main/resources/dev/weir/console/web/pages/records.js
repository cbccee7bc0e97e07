// Browsing and tailing, on a topic's page.

import { changed, go, to } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { valuesOf } from '../parts/dialog.js';
import { empty, notice, toast } from '../parts/notices.js';
import { partitionsField, positionFields, positionOf } from '../parts/position.js';
import { record } from '../parts/record.js';
import { pageLink } from '../parts/table.js';
import { plural } from '../words.js';

const TAIL_RECORDS = 200;

/** A page holds still while it is read, and a tail goes on from where it was. A failure is shown in their place. */
export async function loadRecords({ name: topic, partitions, from, before, limit, tail }, earlier, signal) {
  const read = (position) => get('records', { topic, partitions, limit, ...position }, signal);
  try {
    if (!earlier?.records?.length) return await read({ from, before });
    if (!tail) return earlier;
    let next = await read({ from: earlier.newer, limit: TAIL_RECORDS });
    // A tail of the newest records stays with them, and one that began at a position leaves nothing out.
    const skips = next.has_newer && from === undefined;
    if (skips) next = await read({ limit: TAIL_RECORDS });
    return { ...next, skips, records: [...(skips ? [] : earlier.records), ...next.records].slice(-TAIL_RECORDS) };
  } catch (error) {
    return { ...earlier, error };
  }
}

function controls({ name, partitions, from, before, tail }) {
  const open = (form, more) => {
    try {
      const values = valuesOf(form);
      const position = positionOf(values);
      go(to('topic', { name, partitions: values.partitions, from: position === 'end' ? null : position, ...more }));
    } catch (error) {
      toast(error.message);
    }
  };
  const onsubmit = (event) => {
    event.preventDefault();
    open(event.target);
  };
  const isPaging = Boolean(from?.includes(':') && !from.includes('T'));
  const toggle = ({ target }) => (isPaging && !tail ? go(changed({ tail: 1 })) : tail ? go(changed({ tail: null })) : open(target.form, { tail: 1 }));
  return h('form.toolbar', { onsubmit, autocomplete: 'off', 'data-key': JSON.stringify([partitions, from, before]) },
    positionFields('Show', { end: 'The newest', start: 'The oldest', offset: 'From an offset', time: 'From a time' }, isPaging ? 'end' : from),
    partitionsField(partitions),
    h('button', { type: 'submit' }, 'Show'),
    h('button.tail', { type: 'button', onclick: toggle, 'aria-pressed': String(Boolean(tail)) }, 'Tail'));
}

function list(topic, page, { from, limit, tail }) {
  if (!page.records.length) {
    if (tail) return empty('Waiting for records', 'They appear here as they are written.');
    return page.has_older || page.has_newer
      ? empty('No records here', 'There are none at this position, or they were compacted away or aborted.')
      : empty('No records', 'Nothing has been written here, or it has all been deleted.');
  }
  const newestFirst = from === undefined || tail;
  return h('div.records',
    h('div.titles', { 'aria-hidden': 'true' }, h('span.numeric', 'Partition'), h('span.numeric', 'Offset'), h('span', 'Time'), h('span', 'Key'), h('span', 'Value')),
    (newestFirst ? [...page.records].reverse() : page.records).map((each) => record(topic, each, limit === '1')));
}

function paging(page, { from }) {
  const older = pageLink('Older', from === undefined ? 'next' : 'prev', page.has_older && { before: page.older, from: null, limit: null });
  const newer = pageLink('Newer', from === undefined ? 'prev' : 'next', { from: page.newer, before: null, limit: null });
  return h('footer.pager', h('span.muted', `${plural(page.records.length, 'record')}, ${from === undefined ? 'newest' : 'oldest'} first`), older, newer);
}

export function recordsView({ topic, records: page }, parameters) {
  if (page.error?.status === 403) return empty('Records are not shown', page.error.message);
  return [
    controls(parameters),
    h('div.notices', { 'data-key': 'notices' },
      page.error && notice('bad', page.error.message),
      page.problems?.map((problem) => notice('info', problem)),
      page.skips && notice('info', 'Records arrive faster than they can be shown, so the tail skips some.')),
    page.records && list(topic, page, parameters),
    page.records && !parameters.tail && (page.has_older || page.has_newer) && paging(page, parameters),
  ];
}
