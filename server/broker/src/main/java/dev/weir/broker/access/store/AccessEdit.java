package dev.weir.broker.access.store;

import dev.weir.log.table.TableChange;
import java.util.List;

/** A change to ACLs, users or quotas, worked out on the controller's loop from whatever they are by then. */
public interface AccessEdit {
    /** Returns what {@link AccessRecords} makes. */
    List<TableChange> plan(AccessState current);
}
