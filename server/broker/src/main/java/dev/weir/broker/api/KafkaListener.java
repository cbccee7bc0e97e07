package dev.weir.broker.api;

import dev.weir.nodesettings.Endpoint;

/**
 * One of the node's Kafka ports, as handlers see it.
 *
 * @param advertised where the clients that came in here are told to find this node
 */
public record KafkaListener(String name, Endpoint advertised) {}
