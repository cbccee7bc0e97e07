package dev.weir.broker.share.link;

import org.apache.kafka.common.protocol.Errors;

/**
 * A share group's state in one partition, once an order has been carried out.
 *
 * @param startOffset all below it is finished; -1 if the group has not begun here
 * @param unfinished the offsets that the log still has and the group has not finished, with those in flight
 */
public record ShareSummary(Errors error, long startOffset, int leaderEpoch, long unfinished) {
    public static ShareSummary withoutState(Errors error) {
        return new ShareSummary(error, -1, -1, -1);
    }
}
