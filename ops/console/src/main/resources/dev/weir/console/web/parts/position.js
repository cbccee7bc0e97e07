// The fields that name a place in a topic: its start, its end, an offset or a time.

import { h } from '../dom.js';
import { moment } from '../words.js';
import { field } from './dialog.js';

/** `labels` has the words for each kind that is offered. The style sheet shows only the chosen kind's input. */
export function positionFields(label, labels, position = Object.keys(labels)[0]) {
  const kind = kindOf(position);
  const time = kind === 'time' && position !== 'time' ? moment(Date.parse(position)).replace(' ', 'T') : null;
  return h('div.position',
    field(label, h('select', { name: 'kind' }, Object.entries(labels).map(([value, words]) => h('option', { value, selected: value === kind }, words)))),
    h('div.for-offset', field('Offset', h('input', { name: 'offset', inputmode: 'numeric', value: kind === 'offset' && /^\d+$/.test(position) && position }))),
    h('div.for-time', field('Local time', h('input', { name: 'time', type: 'datetime-local', step: 'any', value: time }))));
}

function kindOf(position) {
  if (['start', 'end', 'offset', 'time'].includes(position)) return position;
  return position.includes('T') ? 'time' : 'offset';
}

export function positionOf({ kind, offset, time }) {
  if (kind === 'offset' && !/^\d+$/.test(offset?.trim() ?? '')) throw new Error('Give the offset as a whole number.');
  if (kind === 'time' && !time) throw new Error('Give a date and a time.');
  return kind === 'offset' ? offset.trim() : kind === 'time' ? new Date(time).toISOString() : kind;
}

export const partitionsField = (value) => field('Partitions', h('input', { name: 'partitions', placeholder: 'All, or 0,4-7', value }));
