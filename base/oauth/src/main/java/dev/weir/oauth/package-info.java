/**
 * Logs Kafka's clients in by OAuth tokens. Kafka's own login takes no ready token and no parameters for the provider, and
 * asks only URLs that a system property lists.
 */
@NullMarked
package dev.weir.oauth;

import org.jspecify.annotations.NullMarked;
