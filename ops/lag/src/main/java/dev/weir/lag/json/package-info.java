/** A report as JSON, for {@code weir lag}, {@code /api/lag} and the trip from a broker to a client. */
@NullMarked
package dev.weir.lag.json;

import org.jspecify.annotations.NullMarked;
