package dev.weir.console.source;

import dev.weir.console.http.ClientCredentials;
import dev.weir.console.http.ConsoleUser;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Where the console's pages get their facts. It is called from several threads. */
public interface PageSources {
    /** Empty if it is ready. Must not block. */
    Optional<String> whyNotReady();

    /** Blocks for a fresh report, or throws {@link LagUnavailableException}. */
    LagReport lag();

    /** A number that stays the same while no log and no commit moves, if that can be told cheaply. It may block. */
    default OptionalLong lagMark() {
        return OptionalLong.empty();
    }

    /** The settings of a Kafka client that acts for this login. It may throw as {@link #lag} does. */
    Map<String, Object> clientConfig(Optional<ClientCredentials.Login> login);

    AccessLevel access();

    /** The most heap that the plots may take. */
    default long historyBytes() {
        return Runtime.getRuntime().maxMemory() / 16;
    }

    /** Whether this is a node's console, and not an exporter's. */
    boolean isNode();

    /** It may block. */
    default List<PipelineState> pipelines() {
        return List.of();
    }

    /** False if no such pipeline is running. It may block. */
    default boolean setPaused(String pipeline, boolean paused) {
        return false;
    }

    default boolean hasRegistry() {
        return false;
    }

    /** It tells of any reason why it leaves records undecoded. */
    default RecordSchemas schemasFor(ConsoleUser caller, Consumer<String> problems) {
        return RecordSchemas.NONE;
    }

    /** Empty for an exporter. It waits for no other node. */
    default Optional<NodeView> nodeView() {
        return Optional.empty();
    }
}
