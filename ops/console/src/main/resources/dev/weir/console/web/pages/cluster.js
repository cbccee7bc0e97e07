import { get } from '../api.js';
import { h } from '../dom.js';
import { topicLink } from '../parts/lag.js';
import { badge, card, verdict } from '../parts/layout.js';
import { pagedTable, table } from '../parts/table.js';
import { bytes, count, phrase, plural, UNKNOWN } from '../words.js';

const FAULTS_SHOWN = 3;

export const replicas = (row) => h('span.replicas', row.replicas.map((node) => {
  const state = node === row.leader ? 'leader' : row.in_sync.includes(node) ? 'follower' : 'behind';
  return h(`span.${state}`, { role: 'img', title: `Node ${node}: ${state}`, 'aria-label': `Node ${node}: ${state}` }, String(node));
}));

const replicaColumn = { title: 'Replicas', hint: 'The leader is filled in, and those that are behind are red', cell: replicas };
const number = (title, name) => ({ title, numeric: true, cell: (row) => count(row[name]) });

const disk = ({ disk_bytes: total, disk_free_bytes: free }) => (total
  ? [h('progress', { max: total, value: total - free, 'aria-label': 'Disk in use' }), ` ${bytes(free)} free of ${bytes(total)}`]
  : UNKNOWN);

const nodeColumns = (hasLanes) => [
  { title: 'Node', cell: (row) => h('b', String(row.node)) },
  { title: 'State', cell: (row) => badge({ up: 'good', down: 'bad' }[row.state] ?? 'warn', phrase(row.state)) },
  { title: 'Address', cell: (row) => h('code', row.address ?? UNKNOWN) },
  { title: 'Rack', cell: (row) => h('span.name', row.rack ?? UNKNOWN) },
  { title: 'Disk', cell: disk },
  ...(hasLanes ? [{ title: 'Peer address', cell: (row) => h('code', row.peer_address ?? UNKNOWN) }, number('Lanes', 'lanes'), number('Leads', 'leads')] : []),
];

const isUnused = (lane) => lane.role === 'data' && lane.partitions === 0;

const laneTone = (lane) => (isUnused(lane) ? 'plain' : lane.leader === null ? 'bad' : lane.state === 'ok' ? 'good' : 'warn');

const laneRank = (lane) => ['bad', 'warn', 'good', 'plain'].indexOf(laneTone(lane));

const laneColumns = [
  { title: 'Lane', cell: (row) => h('b', String(row.lane)) },
  { title: 'Role', cell: (row) => phrase(row.role) },
  { title: 'State', cell: (row) => badge(laneTone(row), isUnused(row) ? 'Unused' : row.state === 'ok' ? 'OK' : phrase(row.state), row.state) },
  { ...replicaColumn, cell: (row) => (isUnused(row) ? row.replicas.join(', ') : replicas(row)) }, number('Partitions', 'partitions'), number('Term', 'term'),
];

const behindColumns = [{ title: 'Topic', cell: (row) => topicLink(row.topic) }, number('Partition', 'partition'), replicaColumn];

const topicColumns = [
  { title: 'Topic', cell: (row) => topicLink(row.topic) },
  { title: 'State', cell: (row) => (row.offline ? badge('bad', 'Offline') : badge('warn', 'Short of replicas')) },
  number('Offline', 'offline'), number('Short of replicas', 'under_replicated'), number('Partitions', 'partitions'),
];

function affected({ rows, total, skip }) {
  const more = total > FAULTS_SHOWN && ` and ${count(total - FAULTS_SHOWN)} more`;
  return total > 0 && skip === 0 && ['Affected: ', rows.slice(0, FAULTS_SHOWN).map((row, index) => [index > 0 && ', ', topicLink(row.topic)]), more, '. '];
}

function health({ faults, nodes, lanes, topics, lost_majority: lostMajority, problems }) {
  if (faults.length || topics.total) {
    const hasOfflineTopics = topics.rows.some((row) => row.offline > 0);
    const isOffline = lanes.some((lane) => lane.leader === null && !isUnused(lane));
    const title = (lostMajority && 'The cluster has lost its majority') || (hasOfflineTopics && 'Partitions are offline') || (isOffline && 'Part of the cluster is offline');
    const more = faults.length > FAULTS_SHOWN ? `; and ${faults.length - FAULTS_SHOWN} more` : '';
    return verdict(title ? 'bad' : 'warn', title || 'The cluster needs attention',
      [affected(topics), faults.length > 0 && `${phrase(faults.slice(0, FAULTS_SHOWN).join('; '))}${more}.`]);
  }
  if (problems.length) return verdict('warn', 'The state is not fully known', 'No replica is known to be behind.');
  return nodes.length === 1
    ? verdict('good', 'One node, and it is up', 'It holds the only copy of each partition, so no replica can be behind.')
    : verdict('good', 'The cluster is healthy', `${plural(nodes.length, 'node')} are up, and no replica is behind.`);
}

export default {
  section: 'cluster',
  title: () => 'Cluster',
  load: ({ skip }, { signal }) => get('cluster', { skip }, signal),
  view: (data) => [
    health(data),
    data.topics.total > 0 && card('Affected topics', null, pagedTable(topicColumns, data.topics, (row) => row.topic)),
    card('Nodes', h('code.muted', { title: 'The id of the cluster' }, data.id), table(nodeColumns(data.lanes.length > 0), data.nodes, (row) => row.node)),
    data.lanes.length > 0 && card('Lanes', h('span.muted', 'Each is a Raft group that holds many partitions'),
      table(laneColumns, [...data.lanes].sort((one, other) => laneRank(one) - laneRank(other)), (row) => row.lane)),
    data.behind.total > 0 && card('Replicas that are behind', null, pagedTable(behindColumns, data.behind, (row) => `${row.topic} ${row.partition}`)),
  ],
};
