/** The {@code socket} and {@code socket_server} components. */
@NullMarked
package dev.weir.connectors.socket;

import org.jspecify.annotations.NullMarked;
