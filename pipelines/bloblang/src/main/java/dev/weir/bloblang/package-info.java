/**
 * Bloblang, the mapping language of Benthos. This package is the API; the packages below it are internal.
 *
 * <p>A value is null, a {@code Boolean}, {@code Long}, {@code Double}, {@code String}, {@code byte[]}, a {@code List}
 * of values or a {@code Map} from strings to values.  Integers beyond a long are {@code BigInteger}s. Any other
 * number from JSON is a {@code Number} whose {@code toString()} gives the digits that it was written with. Timestamps
 * are {@code ZonedDateTime}s. Values are never changed in place, here or by the caller, so results share parts with
 * their inputs. Whatever is compiled may be used by many threads at once.
 */
@NullMarked
package dev.weir.bloblang;

import org.jspecify.annotations.NullMarked;
