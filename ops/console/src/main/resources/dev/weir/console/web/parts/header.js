import { h } from '../dom.js';
import { showShortcuts } from '../keyboard.js';
import { logOut } from '../log-out.js';
import { switchTheme } from '../theme.js';
import { phrase } from '../words.js';

const LIMITS = { view: 'Figures only', read: 'Read-only' };

export function header(section, session) {
  const sections = ['groups', 'topics', 'pipelines', 'cluster', ...(session?.registry ? ['schemas'] : [])].filter((name) => name !== 'pipelines' || session?.node !== false);
  return h('div.bar',
    h('a.brand', { href: '#/groups' }, h('img', { src: 'assets/logo.svg', alt: '', width: 26, height: 26 }), 'Weir'),
    h('nav', { 'aria-label': 'Sections' },
      sections.map((name) => h('a', { href: `#/${name}`, 'aria-current': name === section && 'page' }, phrase(name)))),
    h('div.session',
      LIMITS[session?.access] && h('span.chip', LIMITS[session.access]),
      session?.user && h('span.chip.name', session.user),
      session?.may_log_out && h('button', { onclick: logOut }, 'Log out'),
      session && h('code', { title: 'Where Kafka clients connect' }, session.brokers)),
    h('button.icon', { onclick: switchTheme, 'aria-label': 'Light or dark', title: 'Light or dark (t)' },
      h('svg', { viewBox: '0 0 16 16', width: 16, height: 16 },
        h('circle', { cx: 8, cy: 8, r: 6.3, fill: 'none', stroke: 'currentColor', 'stroke-width': 1.4 }),
        h('path', { d: 'M8 1.7a6.3 6.3 0 0 1 0 12.6z', fill: 'currentColor' }))),
    h('button.icon', { onclick: showShortcuts, 'aria-label': 'Keyboard shortcuts', title: 'Keyboard shortcuts (?)' }, '?'));
}
