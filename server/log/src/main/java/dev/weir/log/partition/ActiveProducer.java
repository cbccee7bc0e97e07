package dev.weir.log.partition;

import dev.weir.log.transaction.ProducerIdentity;

/** What a partition can tell of a producer. Each figure is -1 where there is none. */
public record ActiveProducer(
        ProducerIdentity producer,
        int lastSequence,
        long lastTimestamp,
        int coordinatorEpoch,
        long transactionFirstOffset) {}
