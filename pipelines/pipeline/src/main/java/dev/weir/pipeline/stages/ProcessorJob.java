package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.HeapPressure;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.SplitBatch;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One batch in a {@link ProcessorStage}. A worker owns its results until the stage hears that it has run. */
final class ProcessorJob extends KeyedElement<ProcessorJob> {
    /** Over a minute with the backoff. A heap that is full for so long may be so for good. */
    private static final int MOST_TRIES_FOR_MEMORY = 20;

    List<List<Message>> results = List.of();
    /** How many bytes larger the results are than the batch. */
    long growth;

    @Nullable
    Lineage lineage;

    /** Set if the output is certain to reject one of the results. */
    @Nullable
    Message doomed;

    /** Set if an output would not write one of the results, because it is flagged. */
    @Nullable
    Message withheld;

    @Nullable
    ProcessingAttempt attempt;

    int rejections;
    boolean finished;

    /** It stopped to leave memory to the jobs that ran beside it. */
    boolean crowded;
    /** Other work had filled the heap, so its results may have errors that are not its own. */
    boolean starved;

    ProcessorJob(KeyedBatch keyed) {
        super(keyed);
    }

    void run(ProcessorStage.Plan plan) throws InterruptedException {
        List<Message> batch = keyed.messages();
        ProcessingAttempt running = requireNonNull(attempt);
        lineage = plan.failuresAreHandled() && batch.size() > 1 ? new Lineage(batch.size()) : null;
        HeapPressure.wasFelt();
        results = running.run(plan.processor(), lineage == null ? batch : lineage.mark(batch));
        starved = HeapPressure.wasFelt() && rejections < MOST_TRIES_FOR_MEMORY;
        doomed = null;
        withheld = null;
        for (List<Message> result : results) {
            if (doomed == null && plan.rejection() != null && keyed.sources().isReplayed()) {
                doomed = plan.rejection().firstIn(result);
            }
            for (int i = 0; withheld == null && i < result.size(); i++) {
                withheld = result.get(i).hasUncheckedError()
                                && keyed.sources().holdsFailures()
                                && plan.withholds().rejects(result, i)
                        ? result.get(i)
                        : null;
            }
        }
        growth = Math.max(0, weighResults() - ByteBudget.weigh(batch));
        running.settleAt(growth);
        finished = true;
    }

    /** Whether it has run, and has to run again before anything later of its key. */
    boolean failed() {
        return finished && (doomed != null || withheld != null || starved);
    }

    /** Weighing serialises the results here, where it is parallel, and not on the owner thread. */
    @SuppressWarnings("ReferenceEquality") // Only metadata that a processor has made costs more.
    private long weighResults() {
        long bytes = 0;
        Map<String, Object> original = keyed.messages().get(0).metadata();
        Map<String, Object> last = original;
        for (List<Message> result : results) {
            for (Message message : result) {
                bytes += message.compact() + ByteBudget.OVERHEAD_BYTES;
                if (message.metadata() != last && message.metadata() instanceof HashMap) {
                    bytes += Json.weight(message.metadata());
                }
                last = message.metadata();
            }
        }
        return bytes;
    }

    /** The messages that no result names: they were dropped, or folded into some result without a trace. */
    BitSet untraced() {
        return lineage == null ? new BitSet() : lineage.originsOf(List.of(), results);
    }

    /** How one of the results stands to the batch. */
    SplitBatch.PartMapping descentOf(List<Message> result) {
        Lineage known = lineage;
        return new SplitBatch.PartMapping() {
            @Override
            public Nack toWhole(Nack nack) {
                if (known == null) {
                    return nack.about(keyed.allIndices());
                }
                List<Message> refused =
                        nack.indices().stream().mapToObj(result::get).toList();
                Nack traced = nack.about(known.originsOf(refused, results));
                return known.keepsOrder(results) ? traced : traced.holding(Nack.Holds.EARLIER_TOO);
            }

            @Override
            public int[] sourcesOf(int index) {
                return known == null ? keyed.allIndices().stream().toArray() : known.sourcesOf(result.get(index));
            }
        };
    }
}
