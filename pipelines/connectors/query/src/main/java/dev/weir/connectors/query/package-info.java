/** The processors that run a query in a language other than Bloblang. */
@NullMarked
package dev.weir.connectors.query;

import org.jspecify.annotations.NullMarked;
