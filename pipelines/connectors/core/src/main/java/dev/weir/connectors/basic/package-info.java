/** The inputs and outputs that touch nothing outside the process. */
@NullMarked
package dev.weir.connectors.basic;

import org.jspecify.annotations.NullMarked;
