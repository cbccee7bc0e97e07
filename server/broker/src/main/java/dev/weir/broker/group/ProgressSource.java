package dev.weir.broker.group;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where lag finds what groups have committed. Callable from any thread but a shard. */
public interface ProgressSource {
    /** One answer for each coordinator that can give one. */
    List<CompletableFuture<List<GroupProgress>>> progress(boolean withSubscriptions);

    /** Whether the answers just given cover every group. */
    boolean allOnline();
}
