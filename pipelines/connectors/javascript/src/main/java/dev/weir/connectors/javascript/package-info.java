/** Internal: the {@code javascript} processor. Its engine is QuickJS, compiled to JVM code that sees only a memory of its own. */
@NullMarked
package dev.weir.connectors.javascript;

import org.jspecify.annotations.NullMarked;
