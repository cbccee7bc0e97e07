// Shows the page that the address names, and keeps it fresh while it is in view.

import { current } from './address.js';
import { ApiError, get } from './api.js';
import { h, render } from './dom.js';
import './keyboard.js';
import { showOverdue, watchLoad } from './overdue.js';
import cluster from './pages/cluster.js';
import group from './pages/group.js';
import groups from './pages/groups.js';
import pipelines from './pages/pipelines.js';
import schema from './pages/schema.js';
import schemas from './pages/schemas.js';
import topic from './pages/topic.js';
import topics from './pages/topics.js';
import { header } from './parts/header.js';
import { empty, notice } from './parts/notices.js';
import { changePlace } from './place.js';
import { clock, explained } from './words.js';

const REFRESH_MILLIS = 2000;
const LONGEST_PAUSE_MILLIS = 10000;
const PAGES = new Map(Object.entries({ groups, group, topics, topic, pipelines, cluster, schemas, schema }));
const NO_PAGE = { title: () => 'Not found', load: () => Promise.reject(new ApiError(404, 'The console has no such page.')) };
const FAILURES = { 400: 'This link is not right', 401: 'You are not logged in', 403: 'You may not see this', 404: 'Not found' };

const main = document.getElementById('page');
let session, visit, subject, shownAt;

function show() {
  visit?.abort();
  visit = new AbortController();
  const returnToPlace = changePlace();
  const { page: name, parameters } = current();
  const page = PAGES.get(name) ?? NO_PAGE;
  document.title = `${page.title(parameters)} · Weir`;
  render(document.getElementById('top'), header(page.section, session));
  if (subject !== `${name} ${parameters.name}`) {
    subject = `${name} ${parameters.name}`;
    document.querySelector('dialog')?.close();
    main.replaceChildren(h('p.loading', { 'data-key': 'loading' }, 'Loading…'));
    main.focus({ preventScroll: true });
    window.scrollTo(0, 0);
    shownAt = undefined;
  }
  follow(page, parameters, visit.signal, returnToPlace);
}

async function follow(page, parameters, signal, returnToPlace) {
  let data, loadedAt;
  let lastTook = 0;
  while (!signal.aborted) {
    const began = Date.now();
    const [over, abandoned] = [new AbortController(), new AbortController()];
    const loading = AbortSignal.any([signal, abandoned.signal]);
    watchLoad(AbortSignal.any([signal, over.signal]), shownAt, () => abandoned.abort());
    let failure;
    try {
      session ??= await get('session', {}, loading);
      const loaded = await page.load(parameters, { session, signal: loading, earlier: data });
      loading.throwIfAborted();
      data = loaded;
      shownAt = loadedAt = Date.now();
    } catch (error) {
      failure = error;
      // Old figures are worth showing through an outage, but not once they are gone or forbidden.
      if (FAILURES[error.status]) data = undefined;
    }
    over.abort();
    if (loading.aborted) continue;
    showOverdue(null);
    render(document.getElementById('top'), header(page.section, session));
    render(main, data ? content(page, data, parameters, failure, loadedAt) : failed(failure));
    returnToPlace?.();
    returnToPlace = null;
    // Answers that are always slow are asked for less often, but one that was held up says nothing about the next.
    const took = failure ? 0 : Date.now() - began;
    await pause(Math.max(page.refreshMillis?.(parameters) ?? REFRESH_MILLIS, Math.min(3 * took, 3 * lastTook, LONGEST_PAUSE_MILLIS)), signal);
    lastTook = took;
  }
}

const content = (page, data, parameters, failure, loadedAt) => [
  h('div.notices', { 'data-key': 'notices' },
    failure && notice('bad', explained(failure), ` What you see is from ${clock(loadedAt)}.`),
    data.problems.map((problem) => notice('warn', problem))),
  h(failure ? 'div.content.stale' : 'div.content', { 'data-key': 'content' }, page.view(data, parameters, session)),
];

const failed = (failure) => h('section.card', { role: 'alert' },
  empty(FAILURES[failure.status] ?? 'Cannot load this page', explained(failure),
    FAILURES[failure.status] ? h('a.button', { href: '#/groups' }, 'Go to the first page') : h('p.muted', 'Trying again…')));

async function pause(millis, signal) {
  await new Promise((resume) => setTimeout(resume, millis));
  if (!document.hidden || signal.aborted) return;
  showOverdue('plain', 'Nothing was refreshed while this tab was hidden.');
  await new Promise((resume) => document.addEventListener('visibilitychange', resume, { once: true }));
}

function showLoggedOut() {
  visit.abort();
  window.removeEventListener('hashchange', show);
  window.addEventListener('hashchange', () => location.reload());
  showOverdue(null);
  document.querySelector('dialog')?.close();
  document.title = 'Logged out · Weir';
  render(document.getElementById('top'), header());
  main.replaceChildren(h('section.card', empty('You are logged out', 'This browser no longer has your password.', h('button', { onclick: () => location.reload() }, 'Log in'))));
}

window.addEventListener('hashchange', show);
window.addEventListener('loggedout', showLoggedOut);
show();
