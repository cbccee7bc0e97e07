/** What a node or an exporter gives its console. */
@NullMarked
package dev.weir.console.source;

import org.jspecify.annotations.NullMarked;
