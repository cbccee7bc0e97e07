/** Internal: the SQL inputs, processors and outputs, over JDBC. A driver loads when the first connection is made. */
@NullMarked
package dev.weir.connectors.sql;

import org.jspecify.annotations.NullMarked;
