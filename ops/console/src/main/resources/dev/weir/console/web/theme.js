// Light or dark: the system's, until one is chosen.

const root = document.documentElement;

export function switchTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  storage()?.setItem('weir-theme', root.dataset.theme);
}

function storage() {
  try {
    return localStorage;
  } catch {
    // The browser forbids it, so the choice lasts as long as the page.
    return null;
  }
}

const chosen = storage()?.getItem('weir-theme');
if (chosen) root.dataset.theme = chosen;
