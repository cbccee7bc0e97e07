package dev.weir.broker.transaction.link;

import dev.weir.log.transaction.ProducerIdentity;

/**
 * Asks which transaction a producer's writes to some partitions or groups belong to.
 *
 * @param adds whether to add them to the transaction, beginning one if need be, or only to look
 */
public record EnrolmentRequest(
        String transactionalId, ProducerIdentity producer, TransactionParticipants participants, boolean adds) {}
