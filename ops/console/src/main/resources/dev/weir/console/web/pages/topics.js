import { createTopic } from '../actions/create-topic.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { topicLink } from '../parts/lag.js';
import { actions, card, heading } from '../parts/layout.js';
import { empty } from '../parts/notices.js';
import { sparkline } from '../parts/plot.js';
import { filter, pagedTable } from '../parts/table.js';
import { bytes, count, plural, rate } from '../words.js';

const columns = [
  { title: 'Topic', sort: 'name', cell: (row) => [topicLink(row.topic), row.error && h('small.danger', row.error)] },
  { title: 'Partitions', sort: 'partitions', numeric: true, cell: (row) => count(row.partitions) },
  { title: 'Size', sort: 'size_bytes', numeric: true, cell: (row) => bytes(row.size_bytes) },
  { title: 'Ever written', hint: 'The sum of the end offsets', numeric: true, cell: (row) => count(row.produced_records) },
  { title: 'In/s', sort: 'production_rate', numeric: true, cell: (row) => rate(row.production_rate) },
  { title: 'Trend', hint: 'Records written a second, over the last hour', cell: (row) => sparkline(row.trend) },
  { title: 'Groups', numeric: true, cell: (row) => count(row.groups) },
];

export default {
  section: 'topics',
  title: () => 'Topics',
  load: ({ q, sort, skip }, { signal }) => get('topics', { q, sort, skip }, signal),
  view: ({ topics, why_not: whyNot }, { q }, session) => [
    heading(null, 'Topics', actions(session, { label: 'Create topic…', open: createTopic, whyNot: whyNot.create, style: '.primary' })),
    topics.total || q
      ? card('All topics', [h('span.muted', plural(topics.total, 'topic')), filter('Filter topics')], pagedTable(columns, topics, (row) => row.topic))
      : h('section.card', empty('No topics yet', [`Create one, or point a producer at ${session.brokers}.`, session.user && ' You see only those that your ACLs let you describe.'])),
  ],
};
