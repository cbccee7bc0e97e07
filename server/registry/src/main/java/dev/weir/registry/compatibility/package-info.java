/** Whether records that were written with one schema can be read with another, by the rules of Confluent's registry. */
@NullMarked
package dev.weir.registry.compatibility;

import org.jspecify.annotations.NullMarked;
