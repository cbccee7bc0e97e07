/** The archive behind tiered topics: how segments become objects, and the cache that they are read through. Safe to use from any thread. */
@NullMarked
package dev.weir.tier;

import org.jspecify.annotations.NullMarked;
