/** A client for any registry with Confluent's REST API, and the records whose schemas it holds. Its calls block. */
@NullMarked
package dev.weir.schemas.client;

import org.jspecify.annotations.NullMarked;
