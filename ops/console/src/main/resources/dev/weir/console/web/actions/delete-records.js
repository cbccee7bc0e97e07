import { post } from '../api.js';
import { h } from '../dom.js';
import { notice } from '../parts/notices.js';
import { partitionsField, positionFields, positionOf } from '../parts/position.js';
import { count, plural } from '../words.js';
import { offsetColumn, planAndConfirm } from './plan.js';

export const deleteRecords = (topic) => planAndConfirm({
  title: `Delete records from ${topic}`,
  fields: [positionFields('Delete', { offset: 'Records below an offset', time: 'Records before a time', end: 'Every record' }), partitionsField()],
  makePlan: (values) => post('plan-delete', { topic, before: positionOf(values), partitions: values.partitions }),
  effects: (plan) => [
    h('p', 'This deletes ', h('b', plural(plan.deleted, 'record')), ` from ${plural(plan.partition_count, 'partition')} for good, and keeps ${count(plan.kept)}. `,
      h('span.muted', 'These are counts of offsets, which include any markers and compacted records.')),
    Object.entries(plan.unread_by ?? {}).map(([group, unread]) => notice('warn', h('b.name', group), ` has yet to read ${count(unread)} of them.`)),
  ],
  columns: [offsetColumn('Partition', 'partition'), offsetColumn('Starts at', 'start_offset'), offsetColumn('Will start at', 'new_start_offset'), offsetColumn('Ends at', 'end_offset')],
  confirmation: (plan) => `Delete ${plural(plan.deleted, 'record')}`,
  done: (plan) => `Deleted ${plural(plan.deleted, 'record')} from ${topic}.`,
});
