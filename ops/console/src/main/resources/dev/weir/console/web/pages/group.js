import { deleteGroup } from '../actions/delete-group.js';
import { moveGroup } from '../actions/move-group.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { catchUp, COLUMNS, danger, DELIVERIES, STANDING, status, topicLink } from '../parts/lag.js';
import { actions, card, heading, tile, tiles } from '../parts/layout.js';
import { notice } from '../parts/notices.js';
import { plot, RATE, SECONDS } from '../parts/plot.js';
import { filter, pagedTable, table } from '../parts/table.js';
import { count, duration, figure, phrase, plural, rate, UNKNOWN } from '../words.js';

const memberColumns = [
  { title: 'Client', cell: (row) => h('span.name', row.client) },
  { title: 'Member', cell: (row) => h('code.name', row.instance ?? row.member) },
  { title: 'Host', cell: (row) => row.host },
  { title: 'Partitions', cell: (row) => Object.entries(row.partitions).map(([topic, ranges]) => h('div', topicLink(topic), h('span.muted', ' / ', h('span.name', { title: ranges }, ranges)))) },
  ...[COLUMNS.status, COLUMNS.timeLag, COLUMNS.lag].map((column) => ({ ...column, cell: (row) => (row.total ? column.cell(row.total) : UNKNOWN) })),
];

function members({ members: list, state, type, assignor }) {
  if (!list) return null;
  return card('Members', h('span.muted.name', phrase(state), type && ` · ${type} group`, list.length > 0 && assignor && ` · ${assignor} assignor`),
    list.length ? h('div.bounded', table(memberColumns, list, (row) => row.member))
      : h('p.none', 'No consumer has joined. Either none is running, or they assign partitions themselves.'));
}

function partitions(data) {
  const byId = new Map(data.members?.map((member) => [member.member, member]));
  const owner = (member) => (member ? [h('code.name', { title: member.member }, member.instance ?? member.member), h('small', member.host)] : UNKNOWN);
  const columns = [
    { title: 'Partition', sort: 'name', cell: (row) => [topicLink(row.topic), h('span.muted', ` / ${row.partition}`)] },
    ...STANDING,
    ...('in_flight' in data.total ? DELIVERIES : []),
    { title: 'Commit', numeric: true, cell: (row) => count(row.committed_offset) },
    { title: 'End', numeric: true, cell: (row) => count(row.end_offset) },
    { title: 'Member', cell: (row) => (row.member_count > 1 ? `${count(row.member_count)} members` : owner(byId.get(row.member))) },
  ];
  return card('Partitions', data.topics.length > 1 && filter('Filter by topic'), pagedTable(columns, data.partitions, (row) => `${row.topic} ${row.partition}`));
}

export default {
  section: 'groups',
  title: ({ name }) => name ?? 'Group',
  load: ({ name, q, sort, skip }, { signal }) => get('group', { name, q, sort, skip }, signal),
  view(data, { name }, session) {
    const { total, history } = data;
    return [
      heading('Group', name, status(total),
        actions(session,
          { label: 'Delete group…', open: () => deleteGroup(name), whyNot: data.why_not.delete },
          { label: 'Move…', open: () => moveGroup(name, data.topics.map((row) => row.topic)), whyNot: data.why_not.move })),
      danger(total) && h('div', { 'data-key': 'danger' }, notice('bad', danger(total))),
      tiles(
        tile('Time lag', figure(total, 'time_lag_seconds', duration), `Longest wait ${figure(total, 'wait_seconds', duration)}`),
        tile('Records behind', figure(total, 'lag', count), `In ${plural(total.partitions, 'partition')}`),
        tile('Catches up in', catchUp(total), 'At the present rates'),
        tile('Produced', figure(total, 'production_rate', rate), 'Records a second'),
        tile('Consumed', figure(total, 'consumption_rate', rate), 'Records a second')),
      'in_flight' in total && tiles(
        tile('Waiting', figure(total, 'waiting', count), 'Records that no member holds'),
        tile('In flight', figure(total, 'in_flight', count), 'Delivered, and not yet acknowledged'),
        tile('Redeliveries', figure(total, 'redeliveries', count), 'After a release or a lock that ran out'),
        tile('Given up', figure(total, 'given_up', count), 'Rejected, or delivered too often')),
      h('div.pair',
        card('Time lag', null, plot('Time lag', SECONDS, history, total, [['Time lag', 'time_lag_seconds'], ['Wait', 'wait_seconds']])),
        card('Production and consumption', null, plot('Production and consumption', RATE, history, total, [['Produced', 'production_rate'], ['Consumed', 'consumption_rate']]))),
      members(data),
      data.topics.length > 1 && card('Topics', null,
        h('div.bounded', table([{ title: 'Topic', cell: (row) => topicLink(row.topic) }, ...STANDING], data.topics, (row) => row.topic))),
      partitions(data),
    ];
  },
};
