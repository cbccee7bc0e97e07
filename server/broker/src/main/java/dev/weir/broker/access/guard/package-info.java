/**
 * Authorization. Each API has one guard in front of its handler, which refuses the request, or takes out the entries that
 * the client may not touch and puts their refusals into the response. Handlers know nothing of it.
 */
@NullMarked
package dev.weir.broker.access.guard;

import org.jspecify.annotations.NullMarked;
