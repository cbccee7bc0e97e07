package dev.weir.log.lane;

import dev.weir.log.RaftVoters;
import dev.weir.log.journal.JournalIndex;

/** An entry of a lane's journal, with its term and the members that the lane had then. */
public record JournalPosition(JournalIndex index, int term, RaftVoters members) {}
