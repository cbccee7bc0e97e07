package dev.weir.broker.transaction;

import org.apache.kafka.common.protocol.Errors;

/** PRODUCER_FENCED came to each API in some version. Older clients know only INVALID_PRODUCER_EPOCH. */
record FencingErrors(int firstVersion) {

    short codeOf(Errors error, short version) {
        return (error == Errors.PRODUCER_FENCED && version < firstVersion ? Errors.INVALID_PRODUCER_EPOCH : error)
                .code();
    }
}
