import { to } from '../address.js';
import { post } from '../api.js';
import { h } from '../dom.js';
import { plural } from '../words.js';
import { offsetColumn, partitionTable, planAndConfirm } from './plan.js';

const COLUMNS = [{ title: 'Topic', cell: (row) => row.topic }, offsetColumn('Partition', 'partition'), offsetColumn('Is at', 'committed_offset')];

export const deleteGroup = (group) => planAndConfirm({
  title: `Delete the group ${group}`,
  makePlan: () => post('plan-delete-group', { group }),
  effects: (plan) => h('p', 'This deletes the group and all its commits, of which you can see those in ', h('b', plural(plan.partition_count, 'partition')),
    '. A consumer that joins it later begins where its auto.offset.reset says. No record is deleted.'),
  details: (plan) => partitionTable(COLUMNS, plan),
  confirmation: () => 'Delete the group',
  done: () => `Deleted ${group}.`,
  leadsTo: to('groups'),
});
