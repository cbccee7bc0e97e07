// Figures for people. Each function takes null, which is shown as a dash.

export const UNKNOWN = '–';

const orDash = (format) => (value) => (value === null || value === undefined ? UNKNOWN : format(value));
const digits = (value, most) => value.toLocaleString('en-US', { maximumFractionDigits: most });

export const count = orDash((value) => digits(value, 0));

export const rate = orDash((value) => digits(value, value < 1 ? 2 : value < 10 ? 1 : 0));

export const compact = (value) => value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export const bytes = orDash((value) => {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  const scaled = value / 1024 ** power;
  return `${digits(scaled, scaled < 10 ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
});

const UNITS = [['d', 86400], ['h', 3600], ['m', 60], ['s', 1]];

export const duration = orDash((exact) => {
  if (exact < 9.95) return `${digits(exact, exact < 1 ? 2 : 1)}s`;
  const seconds = Math.round(exact);
  const at = UNITS.findIndex(([, size]) => seconds >= size);
  const [[unit, size], [lesserUnit, lesserSize] = []] = UNITS.slice(at);
  const rest = Math.floor((seconds % size) / lesserSize);
  return `${count(Math.floor(seconds / size))}${unit}${rest ? ` ${rest}${lesserUnit}` : ''}`;
});

const pad = (number, length = 2) => String(number).padStart(length, '0');

/** In the browser's zone. A producer may send any timestamp at all. */
export const moment = orDash((millis) => {
  const date = new Date(millis);
  if (Number.isNaN(date.getTime())) return String(millis);
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())} ${clock(millis)}.${pad(date.getMilliseconds(), 3)}`;
});

export const clock = (millis) => new Date(millis).toTimeString().slice(0, 8);

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const phrase = (name) => name[0].toUpperCase() + name.slice(1).replaceAll('_', ' ');

/** A field of a lag row, with a tilde if it is an estimate. */
export const figure = (row, field, format) => (row[field] !== null && row.estimated.includes(field) ? '~' : '') + format(row[field]);

/** A failure as a sentence. The browser's own kinds of error mean a fault in the console, and their words alone tell a user nothing. */
export function explained(error) {
  const isOwn = error.name === 'Error';
  const text = isOwn ? error.message.trim() : `The console has failed, which is a fault in Weir. Reload the page and try again. The browser says: ${error.message}`;
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
