/** What Weir's own command, console and manual need of pipelines, beyond the API. Internal. */
@NullMarked
package dev.weir.pipeline.host;

import org.jspecify.annotations.NullMarked;
