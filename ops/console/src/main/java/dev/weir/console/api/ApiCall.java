package dev.weir.console.api;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.CallerRights;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.source.PageSources;
import dev.weir.console.source.RecordSchemas;
import dev.weir.http.HttpRefusal;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * One request to the API. The cluster checks the caller's ACLs, since it is reached with the caller's login. They are
 * checked here as well, because the cluster sees neither the caller's address nor the caller's certificate.
 */
final class ApiCall implements CallerRights {
    final RequestParameters arguments;
    final ConsoleUser caller;
    final PageSources sources;

    private final SessionCache connections;
    private final List<String> problems = new ArrayList<>();
    private @Nullable ClusterSession cluster;
    private @Nullable LagReport report;
    private @Nullable RecordSchemas schemas;

    ApiCall(RequestParameters arguments, ConsoleUser caller, PageSources sources, SessionCache connections) {
        this.arguments = arguments;
        this.caller = caller;
        this.sources = sources;
        this.connections = connections;
    }

    ClusterSession cluster() {
        if (cluster == null) {
            cluster = connections.to(sources.clientConfig(caller.login())).limitedTo(this);
        }
        return cluster;
    }

    RecordSchemas schemas() {
        if (schemas == null) {
            schemas = sources.schemasFor(caller, problems::add);
        }
        return schemas;
    }

    TopicAdmin topics() {
        return new TopicAdmin(cluster());
    }

    /** The part that the caller may see. */
    LagReport report() {
        if (report == null) {
            report = caller.visiblePartOf().apply(sources.lag());
            problems.addAll(report.problems());
        }
        return report;
    }

    boolean isAllowed(AclOperation operation, ResourceType type, String name) {
        return caller.permissions().allow(operation, type, name);
    }

    boolean isAllowedOnCluster(AclOperation operation) {
        return isAllowed(operation, ResourceType.CLUSTER, Resource.CLUSTER_NAME);
    }

    boolean seesTopic(String name) {
        return isAllowed(AclOperation.DESCRIBE, ResourceType.TOPIC, name);
    }

    @Override
    public Optional<String> whyNot(AclOperation operation, ResourceType type, String name) {
        if (isAllowed(operation, type, name)) {
            return Optional.empty();
        }
        return Optional.of(
                sources.isNode()
                        ? CallerRights.lacking(operation, type, name)
                        : "This console's --group or --topic leaves out " + CallerRights.subject(type, name));
    }

    void requireOnCluster(AclOperation operation) {
        require(operation, ResourceType.CLUSTER, Resource.CLUSTER_NAME);
    }

    static String wordFor(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** For a part that the answer can do without. Why it is missing goes among the {@link #problems}. */
    <T> Optional<T> attempt(String what, Supplier<T> part) {
        try {
            return Optional.of(part.get());
        } catch (KafkaException failure) {
            problems.add("Cannot get " + what + ". " + explain(failure).getMessage());
        } catch (LagUnavailableException | AdminRefusal failure) {
            problems.add("Cannot get " + what + ". " + failure.getMessage());
        }
        return Optional.empty();
    }

    List<String> problems() {
        return problems;
    }

    HttpRefusal explain(KafkaException failure) {
        if (failure instanceof AuthenticationException && cluster != null) {
            // A client remembers that, also once the cause has been put right.
            connections.drop(cluster.config());
        }
        return ApiErrors.explain(
                failure,
                cluster == null ? "the cluster" : cluster.toString(),
                sources.isNode(),
                () -> sources.nodeView().flatMap(view -> ApiErrors.outageIn(view, this::seesTopic)));
    }
}
