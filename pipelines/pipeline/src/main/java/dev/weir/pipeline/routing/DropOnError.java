package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.ThrottledLog;
import java.util.function.Predicate;

/** Gives up on refused messages whose error matches, which counts as writing them. */
public record DropOnError(Predicate<Exception> matches, ThrottledLog failureLog, Stage next) implements Stage {
    @Override
    public void accept(KeyedBatch keyed) {
        next.accept(keyed.with(new AckHandler() {
            @Override
            public void settled() {
                keyed.acks().settled();
            }

            @Override
            public void refused(Nack nack) {
                if (matches.test(nack.cause())) {
                    failureLog.add("Dropping a message", nack.cause());
                    nack.abandon();
                } else {
                    keyed.acks().refused(nack);
                }
            }
        }));
    }
}
