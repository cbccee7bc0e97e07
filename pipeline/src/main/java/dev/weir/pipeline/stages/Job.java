package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Refusal;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One parcel in a {@link ProcessorStage}. A worker owns its results until the stage hears that it has run. */
final class Job extends Queued<Job> {
    List<List<Message>> results = List.of();
    /** How many bytes larger the results are than the parcel. */
    long growth;

    @Nullable
    Lineage lineage;

    /** Set if the output is certain to reject one of the results. */
    @Nullable
    Message doomed;

    int rejections;
    boolean finished;

    Job(Parcel parcel) {
        super(parcel);
    }

    void run(ProcessorStage.Plan plan) throws InterruptedException {
        List<Message> batch = parcel.messages();
        lineage = plan.tracesLineage() && batch.size() > 1 ? new Lineage(batch.size()) : null;
        results = plan.processor().process(lineage == null ? batch : lineage.mark(batch));
        // Weighing serialises the results here, where it is parallel, and not on the owner thread.
        long bytes = 0;
        doomed = null;
        for (List<Message> result : results) {
            bytes += ByteBudget.weigh(result);
            if (doomed == null && plan.rejection() != null && parcel.claim().isReplayed()) {
                doomed = plan.rejection().firstIn(result);
            }
        }
        growth = Math.max(0, bytes - ByteBudget.weigh(batch));
        finished = true;
    }

    /** The messages that no result names: they were dropped, or folded into some result without a trace. */
    BitSet untraced() {
        return lineage == null ? new BitSet() : lineage.originsOf(List.of(), results);
    }

    /** How one of the results stands to the parcel. */
    Join.Descent descentOf(List<Message> result) {
        Lineage known = lineage;
        return new Join.Descent() {
            @Override
            public Refusal toWhole(Refusal refusal) {
                if (known == null) {
                    return refusal.about(parcel.allIndices());
                }
                List<Message> refused =
                        refusal.indices().stream().mapToObj(result::get).toList();
                Refusal traced = refusal.about(known.originsOf(refused, results));
                return known.keepsOrder(results) ? traced : traced.holding(Refusal.Holds.EARLIER_TOO);
            }

            @Override
            public int[] sourcesOf(int index) {
                return known == null ? parcel.allIndices().stream().toArray() : known.sourcesOf(result.get(index));
            }
        };
    }
}
