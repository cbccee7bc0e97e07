/** The identities that every part of storage shares. */
@NullMarked
package dev.weir.log;

import org.jspecify.annotations.NullMarked;
