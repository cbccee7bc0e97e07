package dev.weir.console.api;

import dev.weir.console.history.Kind;
import dev.weir.console.history.Throughput;
import dev.weir.console.source.Access;
import dev.weir.console.source.PipelineState;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;

/** A node's pipelines. */
record PipelineQueries(Plots plots, Throughput throughput) {
    private static final Listing<PipelineState> PIPELINES =
            new Listing<PipelineState>().by("name", Comparator.comparing(PipelineState::name));

    Json list(Call call) {
        call.requireOnCluster(AclOperation.DESCRIBE);
        List<PipelineState> pipelines = Listing.matching(call.sources.pipelines(), PipelineState::name, call.arguments);
        return Json.of(
                "pipelines", PIPELINES.slice(pipelines, call.arguments).json(pipeline -> jsonOf(pipeline, call)));
    }

    private Json jsonOf(PipelineState pipeline, Call call) {
        PipelineState.Fault fault = pipeline.lastError();
        PipelineState.Work work = pipeline.work();
        // An error may quote a record of any topic, and only those who set the ACLs can read every topic.
        boolean showsCauses = call.sources.access().includes(Access.READ) && call.mayOnCluster(AclOperation.ALTER);
        return Json.of("name", pipeline.name())
                .and("state", Call.wordFor(pipeline.phase()))
                .and(
                        "last_error",
                        fault == null
                                ? null
                                : Json.of("time", fault.atMillis())
                                        .and("component", fault.component())
                                        .and("message", showsCauses ? fault.message() : null))
                .and(
                        "work",
                        work == null
                                ? null
                                : jsonOf(
                                        work,
                                        throughput.of(pipeline.name(), work, System.currentTimeMillis()),
                                        showsCauses))
                .and("history", plots.of(call, Kind.PIPELINE, pipeline.name()));
    }

    private static Json jsonOf(PipelineState.Work work, Throughput.Rates rates, boolean showsCauses) {
        return Json.of("input", work.shape().input())
                .and("output", work.shape().output())
                .and("ordering", work.shape().ordering())
                .and("computes_keys", work.shape().computesKeys())
                .and("threads", work.shape().threads())
                .and("started", work.startedAtMillis())
                .and("received", work.counts().received())
                .and("sent", work.counts().sent())
                .and("errors", work.counts().errors())
                .and("received_rate", rates.received())
                .and("sent_rate", rates.sent())
                .and("mean_batch", rates.meanBatch())
                .and("batch_triggers", work.counts().batchesByTrigger())
                .and("records_in_flight", work.inFlight().records())
                .and("writes_in_flight", work.inFlight().writes())
                .and("buffered_bytes", work.inFlight().bytes())
                .and("max_bytes", work.inFlight().maxBytes())
                .and(
                        "waiting_for",
                        work.waitingFor().stream()
                                .map(reason -> showsCauses ? reason : reason.split(": ", 2)[0])
                                .toList());
    }
}
