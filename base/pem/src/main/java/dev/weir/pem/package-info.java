/** Reads certificates and private keys in PEM, for the node's listeners and for the pipelines' connections. */
@NullMarked
package dev.weir.pem;

import org.jspecify.annotations.NullMarked;
