/** {@code weir lag}: once, watching, or as an exporter. */
@NullMarked
package dev.weir.cli.lag;

import org.jspecify.annotations.NullMarked;
