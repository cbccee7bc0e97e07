import { deleteRecords } from '../actions/delete-records.js';
import { deleteTopic } from '../actions/delete-topic.js';
import { editSettings } from '../actions/edit-settings.js';
import { produce } from '../actions/produce.js';
import { to } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { groupLink, STANDING } from '../parts/lag.js';
import { actions, badge, heading, tile, tiles } from '../parts/layout.js';
import { empty } from '../parts/notices.js';
import { plot, RATE } from '../parts/plot.js';
import { pagedTable, table } from '../parts/table.js';
import { bytes, count, duration, phrase, plural, rate, UNKNOWN } from '../words.js';
import { replicas } from './cluster.js';
import { loadRecords, recordsView } from './records.js';
import { searchView } from './search.js';

const TAIL_MILLIS = 1000;

const partitionColumns = (name) => [
  { title: 'Partition', sort: 'partition', cell: (row) => h('a', { href: to('topic', { name, partitions: row.partition }) }, String(row.partition)) },
  { title: 'Replicas', hint: 'The leader is filled in', cell: (row) => [replicas(row), row.leader === null && badge('bad', 'No leader')] },
  { title: 'Start', numeric: true, cell: (row) => count(row.start_offset) },
  { title: 'End', numeric: true, cell: (row) => count(row.end_offset) },
  { title: 'Size', sort: 'size_bytes', numeric: true, cell: (row) => bytes(row.size_bytes) },
  { title: 'In/s', sort: 'production_rate', numeric: true, cell: (row) => rate(row.production_rate) },
];

const settingColumns = [
  { title: 'Setting', cell: (row) => h('code', { title: row.meaning }, row.name) },
  { title: 'Value', cell: (row) => h('code.name', row.value ?? UNKNOWN) },
  { title: 'From', cell: (row) => (row.inherited ? h('span.muted', 'Default') : badge('info', 'This topic')) },
];

const TABS = new Map(Object.entries({
  records: recordsView,
  search: searchView,
  partitions: (data) => pagedTable(partitionColumns(data.topic), data.partitions, (row) => row.partition),
  groups: ({ groups }) => (groups.length
    ? table([{ title: 'Group', cell: (row) => groupLink(row.group) }, ...STANDING], groups, (row) => row.group)
    : empty('No group reads this topic', 'One appears here once it subscribes or commits.')),
  settings: ({ settings }) => (settings
    ? table(settingColumns, settings, (row) => row.name)
    : empty('The settings cannot be shown', 'They need the right to describe_configs on this topic.')),
}));

const tabOf = ({ tab }, session) => (TABS.has(tab) ? tab : session.access === 'view' ? 'partitions' : 'records');

function retention(settings) {
  const valueOf = (name) => settings?.find((setting) => setting.name === name)?.value;
  if (!settings) return tile('Retention', UNKNOWN);
  if (!valueOf('cleanup.policy')?.includes('delete')) return tile('Retention', 'By key', 'Compacted');
  const [millis, most] = [Number(valueOf('retention.ms')), Number(valueOf('retention.bytes'))];
  return tile('Retention', millis < 0 ? 'For ever' : duration(millis / 1000), most < 0 ? 'Of any size' : `Up to ${bytes(most)} a partition`);
}

export default {
  section: 'topics',
  title: ({ name }) => name ?? 'Topic',
  refreshMillis: ({ tail }) => tail && TAIL_MILLIS,
  async load(parameters, { session, signal, earlier }) {
    const { name, sort, skip } = parameters;
    const [topic, records] = await Promise.all([
      get('topic', { name, sort, skip }, signal),
      tabOf(parameters, session) === 'records' && loadRecords(parameters, earlier?.records, signal),
    ]);
    return { ...topic, records };
  },
  view(data, parameters, session) {
    const name = data.topic;
    const tab = tabOf(parameters, session);
    return [
      heading('Topic', name, actions(session,
        { label: 'Delete topic…', open: () => deleteTopic(name), whyNot: data.why_not.delete },
        { label: 'Delete records…', open: () => deleteRecords(name), whyNot: data.why_not.delete_records },
        { label: 'Edit settings…', open: () => editSettings(name, data.settings), whyNot: data.why_not.edit_settings },
        { label: 'Produce…', open: () => produce(name, data.partitions.total), whyNot: data.why_not.produce, style: '.primary' })),
      h('div.pair',
        tiles(
          tile('Partitions', count(data.partitions.total), `${plural(data.replicas, 'replica')} each`),
          tile('Size', bytes(data.size_bytes), 'Of one replica'),
          tile('Ever written', count(data.produced_records), 'Records'),
          retention(data.settings)),
        h('section.card.short', plot('Production', RATE, data.history, data, [['Produced', 'production_rate']]))),
      h('section.card',
        h('nav.tabs', { 'aria-label': 'About this topic' },
          [...TABS.keys()].map((each) => h('a', { href: to('topic', { name, tab: each }), 'aria-current': each === tab && 'page' }, phrase(each)))),
        h('div', { 'data-key': tab }, TABS.get(tab)(data, parameters, session))),
    ];
  },
};
