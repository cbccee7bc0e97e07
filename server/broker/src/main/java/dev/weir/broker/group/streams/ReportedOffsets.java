package dev.weir.broker.group.streams;

import dev.weir.broker.group.Group;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateKind;
import java.util.HashMap;
import java.util.Map;

/** How far each member's local state has come. Members report it again and again, so it is not stored. */
final class ReportedOffsets {
    private static final long BYTES_PER_TASK = 100;
    private static final Report NOTHING = new Report(Map.of(), Map.of());

    private final Group host;
    private final Map<String, Report> byMember = new HashMap<>();

    /** Sums over each task's changelogs, by the active task. */
    record Report(Map<Task, Long> reached, Map<Task, Long> ends) {
        private long bytes() {
            return BYTES_PER_TASK * (reached.size() + ends.size());
        }
    }

    ReportedOffsets(Group host) {
        this.host = host;
    }

    Report of(String memberId) {
        return byMember.getOrDefault(memberId, NOTHING);
    }

    /** They only guide the assignor, so they are dropped when memory is short. */
    void put(String memberId, Report report) {
        forget(memberId);
        if (report.bytes() > 0 && host.budget().admits(StateKind.GROUPS, report.bytes(), GrowthPriority.BULK)) {
            byMember.put(memberId, report);
            host.chargeMemory(report.bytes());
        }
    }

    void forget(String memberId) {
        Report report = byMember.remove(memberId);
        if (report != null) {
            host.chargeMemory(-report.bytes());
        }
    }
}
