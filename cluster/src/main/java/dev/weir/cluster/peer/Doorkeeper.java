package dev.weir.cluster.peer;

import org.jspecify.annotations.Nullable;

/** Decides who may call, and hears what the others decide. Called on the network's threads. */
public interface Doorkeeper {
    Hello helloTo(int node);

    /** The rival is the hello of another process that is connected under the caller's id. */
    Verdict judge(Hello caller, @Nullable Hello rival);

    void judged(int node, Verdict verdict);

    void unreachable(int node, String reason);
}
