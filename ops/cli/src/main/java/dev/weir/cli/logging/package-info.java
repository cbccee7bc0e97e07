/** Logback, configured in code because parsing XML would slow every start. */
@NullMarked
package dev.weir.cli.logging;

import org.jspecify.annotations.NullMarked;
