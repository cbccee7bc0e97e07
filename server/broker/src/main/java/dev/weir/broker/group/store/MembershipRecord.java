package dev.weir.broker.group.store;

import java.util.List;

/**
 * A classic group at rest: stable if it has members, and empty otherwise.
 *
 * @param protocolName empty if there are no members, as is {@code leaderId}
 * @param sinceMillis when the group came to rest, by the wall clock
 */
public record MembershipRecord(
        String protocolType,
        int generation,
        String protocolName,
        String leaderId,
        long sinceMillis,
        List<MemberRecord> members) {}
