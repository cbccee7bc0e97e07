/** HTTP, as a client and as a server, on Jetty. The classes that declare components do not touch it, so it loads only when one is built. */
@NullMarked
package dev.weir.connectors.http;

import org.jspecify.annotations.NullMarked;
