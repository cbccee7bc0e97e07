/** The functions and methods that need libraries of their own. They load when a mapping first names one. */
@NullMarked
package dev.weir.bloblang.extras;

import org.jspecify.annotations.NullMarked;
