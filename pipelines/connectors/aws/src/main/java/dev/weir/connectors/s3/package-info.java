/** Internal: the S3 output. */
@NullMarked
package dev.weir.connectors.s3;

import org.jspecify.annotations.NullMarked;
