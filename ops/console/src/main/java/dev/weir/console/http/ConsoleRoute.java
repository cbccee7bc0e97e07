package dev.weir.console.http;

import dev.weir.http.HttpReply;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers one path. */
public record ConsoleRoute(Kind kind, Function<ConsoleRequest, HttpReply> handler) {
    public enum Kind {
        /** Anyone may ask, and the answer is at hand, so it is given while the workers are busy. */
        HEALTH,
        /** Anyone may ask. */
        FILE,
        /** The caller must be admitted, as for all that follow. */
        FIGURES,
        /** It may wait for the cluster, so it has workers of its own and holds up no scrape. */
        QUERY,
        /** The same, by POST. */
        ACTION,
        /** Of a {@link MountedApi}, whose workers no slow page can keep busy. */
        MOUNTED
    }

    public static ConsoleRoute health(Supplier<HttpReply> answer) {
        return new ConsoleRoute(Kind.HEALTH, request -> answer.get());
    }
}
