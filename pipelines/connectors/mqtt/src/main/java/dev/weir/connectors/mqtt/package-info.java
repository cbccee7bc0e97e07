/** Internal: the components for MQTT. The client loads when one of them is built. */
@NullMarked
package dev.weir.connectors.mqtt;

import org.jspecify.annotations.NullMarked;
