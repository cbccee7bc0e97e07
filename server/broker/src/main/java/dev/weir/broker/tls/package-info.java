/** TLS from PEM files, for either end of a connection. Nothing here is loaded unless a node uses TLS. */
@NullMarked
package dev.weir.broker.tls;

import org.jspecify.annotations.NullMarked;
