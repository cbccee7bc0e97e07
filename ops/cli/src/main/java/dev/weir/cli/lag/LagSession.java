package dev.weir.cli.lag;

import dev.weir.admin.TopicAdmin;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.kafka.ClusterLag;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.resource.ResourceType;

/** Reports on one cluster, with failures in the command's words, until Ctrl-C or SIGTERM. */
final class LagSession {
    private final ClusterClients cluster;
    private final ClusterLag lag;
    private final LagScope scope;
    private final CountDownLatch stopped = new CountDownLatch(1);

    LagSession(ClusterClients cluster, ClusterLag lag, LagScope scope) {
        this.cluster = cluster;
        this.lag = lag;
        this.scope = scope;
    }

    /** Makes the request end a pause, or a report that is under way. */
    void endOn(StopRequest request) {
        request.onStop(() -> {
            stopped.countDown();
            lag.close();
        });
    }

    Map<String, Object> clientConfig() {
        return cluster.clientConfig();
    }

    /** Whether a resource lies within --group and --topic. */
    boolean covers(AclOperation operation, ResourceType type, String name) {
        return switch (type) {
            case GROUP -> scope.hasGroup(name);
            case TOPIC -> scope.hasTopic(name);
            default -> operation != AclOperation.CREATE || scope.topic() == null;
        };
    }

    boolean isStopped() {
        return stopped.getCount() == 0;
    }

    /** Returns false if the session has been stopped. */
    boolean pause(Duration time) {
        try {
            return !stopped.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Throws {@link LagUnavailableException}. */
    LagReport report() {
        try {
            return lag.report();
        } catch (LagUnavailableException e) {
            throw e.getCause() instanceof TimeoutException timeout
                    ? new LagUnavailableException(cluster.explain(timeout), timeout)
                    : e;
        }
    }

    /** A misspelt name must not pass for a group with no lag. */
    LagReport reportOnWhatWasNamed() {
        LagReport report = report();
        if (scope.topic() != null && report.production().isEmpty()) {
            throw new LagUnavailableException(
                    TopicAdmin.noSuchTopic(scope.topic()).getMessage());
        }
        if (scope.group() != null
                && report.rows().isEmpty()
                && report.problems().isEmpty()) {
            String where = scope.topic() == null ? "" : " in topic '" + scope.topic() + "'";
            throw new LagUnavailableException("Group '" + scope.group() + "' has no commits and no consumers" + where);
        }
        return report;
    }
}
