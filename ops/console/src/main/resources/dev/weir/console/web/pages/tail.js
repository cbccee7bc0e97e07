// Following a topic as it is written. Whatever is not in the list is counted, and said for as long as the tail lasts.

import { count, plural } from '../words.js';

const KEPT = 200;

const offsetsOf = (cursor) => new Map(cursor.split(',').map((pair) => pair.split(':').map(Number)));
const sum = (numbers) => numbers.reduce((total, number) => total + Math.max(0, number), 0);

/** `read` gets a page. A tail of the newest records stays with them, and one that began at a position passes over nothing. */
export async function continueTail(earlier, read, staysWithNewest) {
  const tail = { scrolledOff: 0, skipped: 0, deleted: 0, ...earlier.tail };
  let next = await read({ from: earlier.newer, limit: KEPT });
  let shown = earlier.records;
  if (next.topic_id !== earlier.topic_id || next.outside.some((place) => place.offset > place.end_offset)) {
    tail.beganAgain = true;
    shown = [];
    next = await read({ from: 'start', limit: KEPT });
  }
  tail.deleted += sum(next.outside.map((place) => place.start_offset - place.offset));
  if (next.has_newer && staysWithNewest) {
    const reached = offsetsOf(next.older);
    next = await read({ limit: KEPT });
    tail.skipped += sum([...offsetsOf(next.older)].map(([partition, offset]) => offset - (reached.get(partition) ?? 0)));
    tail.scrolledOff += shown.length;
    shown = [];
  }
  const records = [...shown, ...next.records];
  tail.scrolledOff += Math.max(0, records.length - KEPT);
  return { ...next, outside: [], tail, records: records.slice(-KEPT) };
}

export const tailNotes = ({ tail, has_newer: isBehind }) => [
  tail?.beganAgain && 'The topic was created again, or its log was cut back, so the tail began again at the start.',
  tail?.skipped > 0 && `Records arrived faster than they can be shown, so the tail has skipped up to ${count(tail.skipped)}. Stop it and page back to see them.`,
  tail?.deleted > 0 && `Up to ${plural(tail.deleted, 'record')} had been deleted by the time that the tail came to them.`,
  tail?.scrolledOff > 0 && `The list keeps the newest ${KEPT}, so ${plural(tail.scrolledOff, 'earlier record')} went off its end.`,
  tail && isBehind && 'The tail has yet to reach the newest records.',
].filter(Boolean);
