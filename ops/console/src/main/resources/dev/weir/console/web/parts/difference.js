// The lines that differ between two texts, with a few around them.

import { h } from '../dom.js';

const CONTEXT_LINES = 3;
const MAX_CELLS = 4_000_000;

/** Each line as [mark, text], by the longest common subsequence. Past the limit, all between the first and the last change is shown as replaced. */
function edits(before, after) {
  let start = 0;
  let end = 0;
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [old, next] = [before, after].map((lines) => lines.slice(start, lines.length - end));
  const width = next.length + 1;
  const compares = old.length * width <= MAX_CELLS;
  const common = new Uint16Array(compares ? (old.length + 1) * width : 0);
  for (let i = old.length - 1; compares && i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--) {
      common[i * width + j] = old[i] === next[j] ? common[(i + 1) * width + j + 1] + 1 : Math.max(common[(i + 1) * width + j], common[i * width + j + 1]);
    }
  }
  const lines = before.slice(0, start).map((line) => [' ', line]);
  for (let i = 0, j = 0; i < old.length || j < next.length;) {
    if (compares && old[i] === next[j]) {
      lines.push([' ', old[i++]]);
      j++;
    } else if (i < old.length && (!compares || j === next.length || common[(i + 1) * width + j] >= common[i * width + j + 1])) {
      lines.push(['-', old[i++]]);
    } else {
      lines.push(['+', next[j++]]);
    }
  }
  return lines.concat(before.slice(before.length - end).map((line) => [' ', line]));
}

export function difference(before, after) {
  const lines = edits(before, after);
  const isShown = lines.map((_, index) => lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(([mark]) => mark !== ' '));
  if (!isShown.includes(true)) return h('p.none', 'Their texts are the same.');
  return h('pre.schema', lines.map(([mark, text], index) => (isShown[index]
    ? h({ '+': 'ins', '-': 'del', ' ': 'span' }[mark], `${mark} ${text}\n`)
    : isShown[index - 1] && h('span.muted', '  …\n'))));
}
