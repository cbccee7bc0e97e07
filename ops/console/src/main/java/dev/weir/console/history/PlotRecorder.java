package dev.weir.console.history;

import dev.weir.console.source.PageSources;
import dev.weir.console.source.PipelineState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the samples of a history. */
public final class PlotRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(PlotRecorder.class);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    /** Samples that are slow to take come further apart, and so use a small share of the time. */
    private static final int PAUSE_PER_WORK = 100;

    private static final int IDLE_PAUSE_PER_WORK = 1000;

    private final PageSources sources;
    private final LagSampler lag;
    private final PlotHistory history;
    private final PipelineThroughput throughput = new PipelineThroughput();

    public PlotRecorder(PageSources sources) {
        this.sources = sources;
        history = new PlotHistory(sources.historyBytes());
        lag = new LagSampler(sources::lag, sources::lagMark);
    }

    public PlotHistory history() {
        return history;
    }

    public PipelineThroughput throughput() {
        return throughput;
    }

    /** Blocks, and returns the time until the next sample. What cannot be had leaves a gap. */
    public Duration sample() {
        long beganNanos = System.nanoTime();
        Map<PlotHistory.Key, double[]> sample = new LinkedHashMap<>();
        try {
            addPipelines(sample);
            sample.putAll(lag.sample(System.currentTimeMillis()));
        } catch (RuntimeException failure) {
            LOG.debug("Cannot sample the figures for the console's plots", failure);
        }
        history.add(System.currentTimeMillis(), sample);
        boolean idle = sample.values().stream().flatMapToDouble(Arrays::stream).noneMatch(value -> value > 0);
        long workNanos = System.nanoTime() - beganNanos;
        Duration pause = Duration.ofNanos(workNanos * (idle ? IDLE_PAUSE_PER_WORK : PAUSE_PER_WORK));
        return Collections.min(List.of(LONGEST_PAUSE, Collections.max(List.of(PlotHistory.PERIOD, pause))));
    }

    private void addPipelines(Map<PlotHistory.Key, double[]> sample) {
        List<PipelineState> pipelines = sources.pipelines();
        throughput.keepOnly(pipelines.stream().map(PipelineState::name).collect(Collectors.toSet()));
        for (PipelineState pipeline : pipelines) {
            if (pipeline.work() != null) {
                PipelineThroughput.Rates rates =
                        throughput.of(pipeline.name(), pipeline.work(), System.currentTimeMillis());
                sample.put(
                        new PlotHistory.Key(PlotKind.PIPELINE, pipeline.name(), ""),
                        new double[] {rates.received(), rates.sent()});
            }
        }
    }
}
