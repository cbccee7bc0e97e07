package dev.weir.console.api;

import dev.weir.console.history.PipelineThroughput;
import dev.weir.console.history.PlotKind;
import dev.weir.console.source.AccessLevel;
import dev.weir.console.source.PipelineState;
import dev.weir.http.HttpRefusal;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourceType;

/** A node's pipelines. */
record PipelineQueries(PlotQueries plots, PipelineThroughput throughput) {
    private static final PagedListing<PipelineState> PIPELINES =
            new PagedListing<PipelineState>().by("name", Comparator.comparing(PipelineState::name));

    JsonObject list(ApiCall call) {
        call.requireOnCluster(AclOperation.DESCRIBE);
        List<PipelineState> pipelines =
                PagedListing.matching(call.sources.pipelines(), PipelineState::name, call.arguments);
        return new ActionRights()
                .with("pause", call.whyNot(AclOperation.ALTER, ResourceType.CLUSTER, Resource.CLUSTER_NAME))
                .addTo(JsonObject.of(
                        "pipelines",
                        PIPELINES.slice(pipelines, call.arguments).json(pipeline -> jsonOf(pipeline, call))));
    }

    static JsonObject setPaused(ApiCall call, boolean paused) {
        call.requireOnCluster(AclOperation.ALTER);
        String name = call.arguments.text("name");
        if (!call.sources.setPaused(name, paused)) {
            throw new HttpRefusal(404, "No pipeline '" + name + "' is running on this node");
        }
        return JsonObject.of("paused", paused);
    }

    private JsonObject jsonOf(PipelineState pipeline, ApiCall call) {
        PipelineState.Fault fault = pipeline.lastError();
        PipelineState.Work work = pipeline.work();
        // An error may quote a record of any topic, and only those who set the ACLs can read every topic.
        boolean showsCauses =
                call.sources.access().includes(AccessLevel.READ) && call.isAllowedOnCluster(AclOperation.ALTER);
        return JsonObject.of("name", pipeline.name())
                .and("state", ApiCall.wordFor(pipeline.phase()))
                .and(
                        "last_error",
                        fault == null
                                ? null
                                : JsonObject.of("time", fault.atMillis())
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
                .and("history", plots.of(call, PlotKind.PIPELINE, pipeline.name()));
    }

    private static JsonObject jsonOf(PipelineState.Work work, PipelineThroughput.Rates rates, boolean showsCauses) {
        return JsonObject.of("input", work.shape().input())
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
                .and("paused", work.paused())
                .and(
                        "outputs",
                        work.sinks().stream()
                                .map(sink -> JsonObject.of("path", sink.path())
                                        .and("kind", sink.kind())
                                        .and("address", sink.address())
                                        .and("state", ApiCall.wordFor(sink.phase()))
                                        .and("sent", sink.written()))
                                .toList())
                .and("max_bytes", work.inFlight().maxBytes())
                .and(
                        "waiting_for",
                        work.waitingFor().stream()
                                .map(reason -> showsCauses ? reason : reason.split(": ", 2)[0])
                                .toList());
    }
}
