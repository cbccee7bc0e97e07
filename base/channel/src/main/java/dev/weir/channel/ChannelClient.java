package dev.weir.channel;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.requests.DescribeClusterRequest;
import org.apache.kafka.common.requests.DescribeClusterResponse;

/** Calls Weir's nodes, one call at a time. Calls block, and throw Kafka's exceptions. Safe to use from any thread. */
public final class ChannelClient implements AutoCloseable {
    private final NodeConnections connections;
    private final List<Node> bootstrap;

    /** The nodes to try, of which the one that answered last is first. */
    private final List<Node> known;

    private List<Node> listed = List.of();
    private volatile boolean closed;

    /** Takes the settings of an admin client, and connects to nothing yet. */
    public ChannelClient(Map<String, Object> settings) {
        connections = new NodeConnections(settings);
        try {
            bootstrap = connections.bootstrapNodes();
        } catch (KafkaException e) {
            connections.close();
            throw e;
        }
        known = new ArrayList<>(bootstrap);
    }

    /** The JSON from the first node that answers. It is empty if that is another kind of broker, or of an earlier release. */
    public synchronized Optional<String> askAnyNode(ChannelCall call, Record arguments, Duration timeout) {
        return askOneOf(known, call, arguments, System.nanoTime() + timeout.toNanos());
    }

    /** Passes over the nodes that lack the call, as some do during an upgrade. It is empty if all the running ones do. */
    public synchronized Optional<String> askUpgradedNode(ChannelCall call, Record arguments, Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        Optional<String> answer = askOneOf(known, call, arguments, deadlineNanos);
        List<Node> untried = new ArrayList<>(listed);
        while (answer.isEmpty() && !untried.isEmpty()) {
            answer = askOneOf(untried, call, arguments, deadlineNanos);
            untried.remove(known.get(0));
        }
        return answer;
    }

    /** It is empty if the node lacks the call. */
    public synchronized Optional<String> ask(Node node, ChannelCall call, Record arguments, Duration timeout) {
        return askOneOf(List.of(node), call, arguments, System.nanoTime() + timeout.toNanos());
    }

    private Optional<String> askOneOf(List<Node> nodes, ChannelCall call, Record arguments, long deadlineNanos) {
        List<Node> candidates = new ArrayList<>(nodes);
        while (true) {
            Node node = connections.firstReady(candidates, closed ? 0 : millisUntil(deadlineNanos));
            var request = new DescribeClusterRequest.Builder(ChannelFrames.request(call, arguments));
            try {
                var response = (DescribeClusterResponse) connections.send(node, request, millisUntil(deadlineNanos));
                listed = List.copyOf(response.nodes().values());
                prefer(node);
                return ChannelFrames.answerIn(response.data());
            } catch (UnsupportedVersionException olderThanDescribeCluster) {
                prefer(node);
                return Optional.empty();
            } catch (IOException lost) {
                for (List<Node> order : List.of(candidates, known)) {
                    order.remove(node);
                    order.add(node);
                }
                if (call.changesCluster()) {
                    throw new TimeoutException(
                            "The node did not answer, so it is not known whether this was done", lost);
                }
            }
        }
    }

    private void prefer(Node node) {
        known.clear();
        Stream.of(List.of(node), listed, bootstrap)
                .flatMap(List::stream)
                .distinct()
                .forEach(known::add);
    }

    private static int millisUntil(long deadlineNanos) {
        return (int) Math.max(0, TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime()));
    }

    /** A call that is under way fails. */
    @Override
    public void close() {
        closed = true;
        connections.abort();
        synchronized (this) {
            connections.close();
        }
    }
}
