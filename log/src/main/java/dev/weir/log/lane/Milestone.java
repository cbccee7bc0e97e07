package dev.weir.log.lane;

import dev.weir.log.Members;
import dev.weir.log.journal.JournalIndex;

/** An entry of a lane's journal, with its term and the members that the lane had then. */
public record Milestone(JournalIndex index, int term, Members members) {}
