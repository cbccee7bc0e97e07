import { post } from '../api.js';
import { h } from '../dom.js';
import { field } from '../parts/dialog.js';
import { partitionsField, positionFields, positionOf } from '../parts/position.js';
import { plural } from '../words.js';
import { offsetColumn, OFFSETS_COUNTED, partitionTable, planAndConfirm } from './plan.js';

export const moveGroup = (group, topics) => planAndConfirm({
  title: `Move ${group}`,
  fields: [
    positionFields('Move to', { start: 'The start', end: 'The end', offset: 'An offset', time: 'A time' }),
    field('Topic', h('select', { name: 'topic' },
      topics.length > 1 && h('option', { value: '' }, 'All with commits'), topics.map((topic) => h('option', topic)))),
    partitionsField(),
  ],
  makePlan: (values) => post('plan-move', { group, to: positionOf(values), topic: values.topic, partitions: values.partitions }),
  changesNothing: (plan) => plan.partition_count === 0,
  effects: (plan) => h('p', `This moves the group in ${plural(plan.partition_count, 'partition')}. `,
    plan.skipped > 0 && ['It will skip ', h('b', plural(plan.skipped, 'record')), '. '],
    plan.repeated > 0 && ['It will read ', h('b', plural(plan.repeated, 'record')), ' again. '],
    h('span.muted', OFFSETS_COUNTED)),
  details: (plan) => partitionTable([{ title: 'Topic', cell: (row) => row.topic }, offsetColumn('Partition', 'partition'),
    offsetColumn('Is at', 'committed_offset'), offsetColumn('Will be at', 'new_offset'), offsetColumn('End', 'end_offset')], plan),
  confirmation: () => 'Move the group',
  done: (plan) => `Moved the group in ${plural(plan.partition_count, 'partition')}.`,
});
