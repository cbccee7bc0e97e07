/** Internal: what the AWS connectors share. Only a component's factory loads the SDK, so other configs never pay for it. */
@NullMarked
package dev.weir.connectors.aws;

import org.jspecify.annotations.NullMarked;
