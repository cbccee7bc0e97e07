/** Internal: the components for AMQP 0-9-1, as RabbitMQ speaks it. The client loads when one of them is built. */
@NullMarked
package dev.weir.connectors.amqp;

import org.jspecify.annotations.NullMarked;
