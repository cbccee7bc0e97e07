/** Logging in by SASL. Hashes and signatures are computed off the shards. */
@NullMarked
package dev.weir.broker.access.sasl;

import org.jspecify.annotations.NullMarked;
