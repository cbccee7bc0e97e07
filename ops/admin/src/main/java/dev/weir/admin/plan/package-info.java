/** Changes in two steps. A plan shows what would happen and refuses what cannot; applying it first checks that it still holds. */
@NullMarked
package dev.weir.admin.plan;

import org.jspecify.annotations.NullMarked;
