/** Internal: the SQS input and output. */
@NullMarked
package dev.weir.connectors.sqs;

import org.jspecify.annotations.NullMarked;
