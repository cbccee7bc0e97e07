/** The way from the command and the console to a cluster. Calls block, and throw an {@link AdminRefusal} or one of Kafka's exceptions. */
@NullMarked
package dev.weir.admin;

import org.jspecify.annotations.NullMarked;
