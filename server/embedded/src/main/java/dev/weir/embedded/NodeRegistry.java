package dev.weir.embedded;

import dev.weir.console.http.ConsoleUser;
import java.util.function.Consumer;
import dev.weir.console.source.RecordSchemas;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.Broker;
import dev.weir.console.http.ConsoleRequest;
import dev.weir.console.http.MountedApi;
import dev.weir.http.HttpRefusal;
import dev.weir.http.HttpReply;
import dev.weir.registry.RegistryApi;
import dev.weir.registry.RegistryRequest;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** A node's schema registry, for each port that serves it. None of the registry's classes loads before the first request. */
final class NodeRegistry {
    static final String PATH = "/registry";

    private static final int HEAP_SHARE = 8;
    private static final Set<AclOperation> CHANGES =
            Set.of(AclOperation.WRITE, AclOperation.DELETE, AclOperation.ALTER_CONFIGS);

    private volatile @Nullable Broker broker;
    private @Nullable RegistryApi api;

    /** The jar for embedding does without it. */
    static boolean isInstalled() {
        return NodeRegistry.class.getResource("/dev/weir/registry/RegistryApi.class") != null;
    }

    void started(Broker running) {
        broker = running;
    }

    @Nullable
    Broker broker() {
        return broker;
    }

    private synchronized RegistryApi apiOf(Broker running) {
        if (api == null) {
            api = new RegistryApi(running.schemaLog(), Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        }
        return api;
    }

    RecordSchemas schemasFor(Broker running, ConsoleUser caller, Consumer<String> problems) {
        if (running.schemaLog().topic().isPresent()) {
            return ConsoleSchemas.of(apiOf(running), caller, problems);
        }
        return new RecordSchemas() {
            @Override
            public byte[] encode(String subject, byte[] json) {
                throw new HttpRefusal(404, "The registry has no schemas");
            }
        };
    }

    MountedApi onPort(boolean takesChanges) {
        return new MountedApi() {
            @Override
            public HttpReply answer(String method, List<String> path, ConsoleRequest request) {
                Broker running = broker;
                if (running == null) {
                    return refusal(503, "The node is starting");
                }
                return replyOf(apiOf(running)
                        .answer(new RegistryRequest(
                                method, path, request.query(), request.body(), (operation, type, name) -> {
                                    if (!takesChanges && CHANGES.contains(operation)) {
                                        throw new HttpRefusal(
                                                403, "This port only reads schemas. Set console_access=write");
                                    }
                                    return request.caller().permissions().allow(operation, type, name);
                                })));
            }

            @Override
            public HttpReply refusal(int status, String message) {
                return replyOf(RegistryApi.refusal(status, status, message));
            }

            private HttpReply replyOf(RegistryApi.Reply reply) {
                return HttpReply.of(
                        reply.status(), RegistryApi.MEDIA_TYPE, reply.body().getBytes(UTF_8));
            }
        };
    }
}
