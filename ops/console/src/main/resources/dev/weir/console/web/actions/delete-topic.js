import { to } from '../address.js';
import { post } from '../api.js';
import { h } from '../dom.js';
import { plural } from '../words.js';
import { OFFSETS_COUNTED, planAndConfirm, unreadBy } from './plan.js';

export const deleteTopic = (topic) => planAndConfirm({
  title: `Delete the topic ${topic}`,
  makePlan: () => post('plan-delete-topic', { topic }),
  effects: (plan) => [
    h('p', `This deletes the topic for good, with its ${plural(plan.partition_count, 'partition')}, its settings and every group's commits in it. It holds `,
      h('b', plan.deleted === null ? 'an unknown number of records' : plural(plan.deleted, 'record')),
      ' now, and any that are written before you confirm go too. ', h('span.muted', OFFSETS_COUNTED)),
    unreadBy(plan),
  ],
  confirmation: () => 'Delete the topic',
  done: () => `Deleted ${topic}.`,
  leadsTo: to('topics'),
});
