// Browsing and tailing, on a topic's page.

import { changed, go, reload, to } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { valuesOf } from '../parts/dialog.js';
import { empty, notice, toast } from '../parts/notices.js';
import { partitionsField, positionFields, positionOf } from '../parts/position.js';
import { recordList } from '../parts/record.js';
import { pageLink } from '../parts/table.js';
import { clock, count, explained, plural } from '../words.js';
import { continueTail, tailNotes } from './tail.js';

const contentsOf = ({ records }) => JSON.stringify(records.map(({ partition, offset, timestamp }) => [partition, offset, timestamp]));

/** A page holds still while it is read, and says when it has gone stale. A tail goes on from where it was. A failure is shown in their place. */
export async function loadRecords({ name: topic, partitions, from, before, limit, tail }, earlier, signal) {
  const read = (position) => get('records', { topic, partitions, limit, ...position }, signal);
  try {
    if (tail && earlier?.newer) return await continueTail(earlier, read, from === undefined);
    if (earlier?.isStale) return earlier;
    const fresh = { ...await read({ from, before }), readAt: Date.now() };
    return earlier?.records?.length ? { ...earlier, error: null, isStale: contentsOf(fresh) !== contentsOf(earlier) } : fresh;
  } catch (error) {
    return { ...earlier, error };
  }
}

/** A link names one offset, and the record after it must not pass for the one that was meant. */
function whyAbsent({ records, outside: [place] }, { from, limit, tail }) {
  if (tail || limit !== '1' || !/^\d+$/.test(from) || String(records[0]?.offset) === from) return null;
  const offset = count(Number(from));
  if (place?.offset < place?.start_offset) {
    return ['This record has been deleted', `Offset ${offset} is gone from partition ${place.partition}, which now starts at ${count(place.start_offset)}.`];
  }
  return place
    ? ['There is no such record', `Partition ${place.partition} ends at offset ${count(place.end_offset)}, before ${offset}.`]
    : ['There is no record at this offset', `The one at ${offset} was compacted away, belongs to a transaction that is open or aborted, or has yet to be written.`];
}

const deletedNote = ({ outside }, { from }) => from !== undefined && outside.some((place) => place.offset < place.start_offset)
  && 'Records at this position have been deleted, so the list begins with the oldest that are left.';

function controls({ name, partitions, from, before, tail }) {
  const open = (form, more) => {
    try {
      const values = valuesOf(form);
      const position = positionOf(values);
      go(to('topic', { name, partitions: values.partitions, from: position === 'end' ? null : position, ...more }));
    } catch (error) {
      toast(explained(error));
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
  return recordList(topic, from === undefined || tail ? [...page.records].reverse() : page.records, limit === '1');
}

function paging(page, { from }) {
  const older = pageLink('Older', from === undefined ? 'next' : 'prev', page.has_older && { before: page.older, from: null, limit: null });
  const newer = pageLink('Newer', from === undefined ? 'prev' : 'next', { from: page.newer, before: null, limit: null });
  return h('footer.pager', h('span.muted', `${plural(page.records.length, 'record')}, ${from === undefined ? 'newest' : 'oldest'} first`), older, newer);
}

export function recordsView({ topic, records: page }, parameters) {
  if (page.error?.status === 403) return empty('Records are not shown', explained(page.error));
  const absence = page.records && whyAbsent(page, parameters);
  const notes = page.records && !absence ? [...page.problems, deletedNote(page, parameters), ...tailNotes(page)].filter(Boolean) : [];
  return [
    controls(parameters),
    h('div.notices', { 'data-key': 'notices' }, page.error && notice('bad', explained(page.error)), notes.map((note) => notice('info', note)),
      page.isStale && notice('warn', `This list is from ${clock(page.readAt)}, and records have been written or deleted since. `, h('button', { onclick: reload }, 'Refresh'))),
    absence
      ? empty(...absence, h('a.button', { href: changed({ limit: null }) }, 'Show the records after it'))
      : page.records && [list(topic, page, parameters), !parameters.tail && (page.has_older || page.has_newer) && paging(page, parameters)],
  ];
}
