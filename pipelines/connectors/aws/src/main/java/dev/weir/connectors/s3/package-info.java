/** Internal: the S3 input and output. */
@NullMarked
package dev.weir.connectors.s3;

import org.jspecify.annotations.NullMarked;
