package dev.weir.broker.group;

/** Decides what a request or a timeout means for a group. It changes stored state only by returning records. */
public interface GroupOperation {
    GroupResult run(Group group);
}
