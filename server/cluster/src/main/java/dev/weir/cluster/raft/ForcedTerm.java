package dev.weir.cluster.raft;

import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.EntryInspector;
import dev.weir.log.table.TableChange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The term from which a replica goes on alone, without the consent of the other members.
 *
 * @param leastTerm it takes a later one if it has had this one
 * @param changes written to its table before it serves
 */
public record ForcedTerm(int leastTerm, List<TableChange> changes) {
    private static final int CHANGES_PER_ENTRY = 1000;

    /** The entries to append. The members come last, so a journal that a crash has cut short goes on with all or not at all. */
    List<ByteBuffer> commandsFor(RaftVoter self) {
        List<ByteBuffer> commands = new ArrayList<>();
        for (int from = 0; from < changes.size(); from += CHANGES_PER_ENTRY) {
            commands.add(EntryInspector.tableCommand(
                    changes.subList(from, Math.min(changes.size(), from + CHANGES_PER_ENTRY))));
        }
        commands.add(EntryInspector.membersCommand(RaftVoters.only(self)));
        return commands;
    }
}
