package dev.weir.cluster.peer;

/** A node keeps a connection of each kind to every peer, so that a heartbeat never queues behind records. */
public enum TrafficClass {
    CONTROL,
    JOURNAL,
    BULK
}
