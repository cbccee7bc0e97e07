/** HTTP, as a client and as a server, on the JDK's own implementations. */
@NullMarked
package dev.weir.connectors.http;

import org.jspecify.annotations.NullMarked;
