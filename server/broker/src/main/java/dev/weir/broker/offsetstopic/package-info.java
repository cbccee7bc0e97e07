/**
 * A read-only {@code __consumer_offsets}, with one partition for each coordinator lane. Nothing of it is stored: while somebody reads
 * it, the lane's leader numbers the records of its table and follows their changes. A partition is used on its lane's loop alone.
 */
@NullMarked
package dev.weir.broker.offsetstopic;

import org.jspecify.annotations.NullMarked;
