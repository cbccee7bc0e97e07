// Has the browser replace the password that it remembers with one that opens nothing.

import { toast } from './parts/notices.js';

export function logOut() {
  // Unlike fetch, this takes a login to answer a challenge with.
  const request = new XMLHttpRequest();
  request.open('POST', new URL('api/log-out', location.origin + location.pathname), true, 'logged-out', '');
  request.timeout = 5000;
  request.onloadend = () => (request.status === 200
    ? window.dispatchEvent(new Event('loggedout'))
    : toast('You are still logged in, because Weir did not answer. Try again, or close the browser.'));
  request.send();
}
