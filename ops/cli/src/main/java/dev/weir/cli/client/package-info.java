/** What the client commands share. They use the stock Kafka client alone, and so work against any cluster. */
@NullMarked
package dev.weir.cli.client;

import org.jspecify.annotations.NullMarked;
