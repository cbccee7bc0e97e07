// How a row of lag is shown, whether it is a group, a topic or a partition.

import { to } from '../address.js';
import { h } from '../dom.js';
import { count, duration, figure, phrase, plural, rate, UNKNOWN } from '../words.js';
import { badge } from './layout.js';

const NEAR_SECONDS = 86400;

export const TONES = { losing_data: 'bad', past_end: 'bad', stalled: 'bad', unknown: 'bad', falling_behind: 'warn', catching_up: 'info', no_commit: 'plain', ok: 'good' };

export const statusName = (status) => (status === 'ok' ? 'OK' : phrase(status));

export function status(row) {
  const name = row.status ?? 'unknown';
  return badge(TONES[name], (row.estimated.includes('status') ? '~' : '') + statusName(name), row.error);
}

export const groupLink = (name) => h('a.name', { href: to('group', { name }), title: name }, name || '(no name)');

export const topicLink = (name) => h('a.name', { href: to('topic', { name }), title: name }, name);

export function catchUp(row) {
  if (row.status === 'past_end') return UNKNOWN;
  if (row.lag === 0) return 'Caught up';
  if (row.status === 'ok') return row.consumption_rate > 0 ? 'Keeping up' : 'Not late yet';
  if (row.catch_up_seconds !== null) return figure(row, 'catch_up_seconds', duration);
  return { stalled: 'Not moving', falling_behind: 'Not gaining', no_commit: 'No commit' }[row.status] ?? UNKNOWN;
}

/** What is lost, or soon will be. */
export function danger(row) {
  if (row.error) return row.error;
  if (row.deleted_unread > 0) return `${figure(row, 'deleted_unread', count)} deleted unread`;
  if (row.status === 'past_end') return 'A commit is past the end of the log';
  const headroom = row.retention_headroom_seconds;
  const isSafe = headroom === null || headroom > NEAR_SECONDS || row.status === 'ok' || (row.catch_up_seconds ?? Infinity) < headroom;
  if (isSafe) return null;
  return headroom < 1 ? 'May lose data at any moment' : `Loses data in ${figure(row, 'retention_headroom_seconds', duration)}`;
}

export function outlook(row) {
  const field = !row.time_lag_seconds || row.wait_seconds > row.time_lag_seconds ? 'wait_seconds' : 'time_lag_seconds';
  const behind = row[field] === null ? plural(row.lag, 'record') : figure(row, field, duration);
  const future = row.catch_up_seconds ? `catches up in ${catchUp(row)}` : `is ${row.status === 'stalled' ? 'not moving' : 'not gaining'}`;
  const idle = row.status === 'past_end' ? 'cannot go on from where it stands.' : 'has nothing left to read.';
  return [row.error ? 'has no figures.' : row.lag > 0 ? `is ${behind} behind and ${future}.` : idle, danger(row) && ` ${danger(row)}.`];
}

const number = (title, field, format, sort, hint) => ({ title, sort, hint, numeric: true, cell: (row) => figure(row, field, format) });

export const COLUMNS = {
  status: { title: 'Status', sort: 'status', cell: status },
  timeLag: number('Time lag', 'time_lag_seconds', duration, 'behind', 'From the first unread record to the newest, by their timestamps'),
  wait: number('Wait', 'wait_seconds', duration, null, 'How long the first unread record has been in the log'),
  lag: number('Records', 'lag', count, 'lag', 'Records left to read'),
  production: number('In/s', 'production_rate', rate, 'production_rate', 'Records written a second'),
  consumption: number('Out/s', 'consumption_rate', rate, 'consumption_rate', 'Records committed a second'),
  catchUp: { title: 'Catches up in', numeric: true, cell: (row) => [catchUp(row), danger(row) && h('small.danger', danger(row))] },
};

export const STANDING = Object.values(COLUMNS);

/** What only a share group has. */
export const DELIVERIES = [
  number('In flight', 'in_flight', count, null, 'Records that members hold and have not acknowledged'),
  number('Redeliveries', 'redeliveries', count, null, 'How often records were released or timed out'),
];
