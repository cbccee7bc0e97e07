/** What the two group protocols have in common. */
@NullMarked
package dev.weir.broker.group.members;

import org.jspecify.annotations.NullMarked;
