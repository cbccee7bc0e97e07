package dev.weir.broker.group;

import dev.weir.log.table.TableChange;
import java.util.List;

/**
 * The members of a group that changes its kind while they go on reading. All use the classic protocol, and all know the generation.
 *
 * @param release the records that leave the former kind with no members
 */
public record GroupHandover(int generation, List<ClassicMemberRecord> members, List<TableChange> release) {}
