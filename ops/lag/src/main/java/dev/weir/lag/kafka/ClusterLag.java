package dev.weir.lag.kafka;

import dev.weir.channel.ChannelCall;
import dev.weir.channel.ChannelClient;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.json.LagJsonReader;
import dev.weir.lag.monitor.LagModel;
import dev.weir.lag.monitor.LagMonitor;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.jspecify.annotations.Nullable;

/** Reports on whatever cluster is at an address: Weir's own figures if it is Weir, and else a view from outside. */
public final class ClusterLag implements AutoCloseable {
    private final ChannelClient channel;
    private final Map<String, Object> clientConfig;
    private final Options options;
    private @Nullable ExternalMonitor outside;
    private boolean closed;

    /**
     * The durations matter only from outside.
     *
     * @param timeout the longest wait for each answer, and for reading records
     * @param window how far back rates look
     * @param period the time between samples of offsets
     */
    public record Options(LagScope scope, Duration timeout, Duration window, Duration period) {}

    private record ExternalMonitor(ClusterSource source, LagMonitor monitor) {}

    /** Contacts nothing yet. Throws Kafka's exception if the config is wrong. */
    public ClusterLag(Map<String, Object> clientConfig, Options options) {
        this.clientConfig = Map.copyOf(clientConfig);
        this.options = options;
        channel = new ChannelClient(clientConfig);
    }

    /** Whether the last report was made from outside, where rates need some time of watching. */
    public synchronized boolean isOutside() {
        return outside != null;
    }

    /** Blocks. Throws {@link LagUnavailableException}; a later call may succeed. */
    public LagReport report() {
        Optional<LagReport> brokersOwn = isOutside() ? Optional.empty() : askWeir();
        return brokersOwn.orElseGet(() -> monitor().report()).only(options.scope());
    }

    private Optional<LagReport> askWeir() {
        try {
            return channel.askAnyNode(ChannelCall.LAG, new ChannelCall.NoFields(), options.timeout())
                    .map(LagJsonReader::read);
        } catch (UnknownServerException e) {
            throw new LagUnavailableException("The broker cannot compute lag: " + e.getMessage(), e);
        } catch (ApiException e) {
            throw new LagUnavailableException("Cannot reach the cluster: " + AdminResult.reasonOf(e), e);
        }
    }

    private synchronized LagMonitor monitor() {
        if (closed) {
            throw new LagUnavailableException("The lag monitor has stopped");
        }
        if (outside == null) {
            ClusterSource source = new ClusterSource(
                    clientConfig, options.timeout(), options.scope(), InstantSource.system(), System::nanoTime);
            outside = new ExternalMonitor(
                    source, LagMonitor.start(new LagModel(source, options.window(), options.period())));
            channel.close();
        }
        return outside.monitor();
    }

    /** Callable while a report is under way, which then fails. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            channel.close();
            if (outside != null) {
                outside.monitor().close();
                outside.source().close();
            }
        }
    }
}
