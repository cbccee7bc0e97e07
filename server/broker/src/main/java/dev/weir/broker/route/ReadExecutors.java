package dev.weir.broker.route;

import java.util.concurrent.Executor;

/** The threads that read segments. Those that wait for the object store are apart, so that it cannot hold up the disk. */
public record ReadExecutors(Executor local, Executor remote) {
    public Executor of(boolean isRemote) {
        return isRemote ? remote : local;
    }
}
