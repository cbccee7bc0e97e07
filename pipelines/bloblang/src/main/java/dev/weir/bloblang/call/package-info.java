/** Internal: how functions and methods are declared, and how calls to them are checked and compiled. */
@NullMarked
package dev.weir.bloblang.call;

import org.jspecify.annotations.NullMarked;
