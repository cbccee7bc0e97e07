/** The JSON API behind the console's pages. Handlers block, and run on several threads at once. */
@NullMarked
package dev.weir.console.api;

import org.jspecify.annotations.NullMarked;
