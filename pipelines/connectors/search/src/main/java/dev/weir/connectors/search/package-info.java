/** Internal: the outputs to Elasticsearch and OpenSearch, which share the bulk API. */
@NullMarked
package dev.weir.connectors.search;

import org.jspecify.annotations.NullMarked;
