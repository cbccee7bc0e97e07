import { post } from '../api.js';
import { h } from '../dom.js';
import { partitionsField, positionFields, positionOf } from '../parts/position.js';
import { count, plural } from '../words.js';
import { offsetColumn, OFFSETS_COUNTED, partitionTable, planAndConfirm, unreadBy } from './plan.js';

const COLUMNS = [offsetColumn('Partition', 'partition'), offsetColumn('Starts at', 'start_offset'), offsetColumn('Will start at', 'new_start_offset'), offsetColumn('Ends at', 'end_offset')];

export const deleteRecords = (topic) => planAndConfirm({
  title: `Delete records from ${topic}`,
  fields: [positionFields('Delete', { offset: 'Records below an offset', time: 'Records before a time', end: 'Every record' }), partitionsField()],
  makePlan: (values) => post('plan-delete', { topic, before: positionOf(values), partitions: values.partitions }),
  changesNothing: (plan) => plan.partition_count === 0,
  effects: (plan) => [
    h('p', 'This deletes ', h('b', plural(plan.deleted, 'record')), ` from ${plural(plan.partition_count, 'partition')} for good, and keeps ${count(plan.kept)}. `,
      h('span.muted', OFFSETS_COUNTED)),
    unreadBy(plan),
  ],
  details: (plan) => partitionTable(COLUMNS, plan),
  confirmation: (plan) => `Delete ${plural(plan.deleted, 'record')}`,
  done: (plan) => `Deleted ${plural(plan.deleted, 'record')} from ${topic}.`,
});
