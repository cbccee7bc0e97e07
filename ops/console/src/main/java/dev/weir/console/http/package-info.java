/** What stands between a request and the console's handlers: checks of the browser, logins, and worker threads. */
@NullMarked
package dev.weir.console.http;

import org.jspecify.annotations.NullMarked;
