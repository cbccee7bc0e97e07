package dev.weir.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.Broker;
import dev.weir.broker.produce.RegisteredIds;
import dev.weir.console.http.ConsoleRequest;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.http.MountedApi;
import dev.weir.console.source.RecordSchemas;
import dev.weir.http.HttpRefusal;
import dev.weir.http.HttpReply;
import dev.weir.registry.RegistryApi;
import dev.weir.registry.RegistryRequest;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** A node's schema registry, for each port that serves it and for the topics that validate ids. None of the registry's classes loads before the first request. */
final class NodeRegistry implements RegisteredIds {
    static final String PATH = "/registry";

    private static final int HEAP_SHARE = 8;
    private static final int REFRESH_SECONDS = 5;
    private static final Set<AclOperation> CHANGES =
            Set.of(AclOperation.WRITE, AclOperation.DELETE, AclOperation.ALTER_CONFIGS);

    private volatile @Nullable Broker broker;
    private volatile @Nullable RegistryApi api;
    private volatile boolean stopped;

    /** One thread, which ends when it is idle. */
    private final Executor reader =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1), task -> {
                Thread thread = new Thread(task, "weir-registry");
                thread.setDaemon(true);
                return thread;
            });
    /** The read that has yet to begin, which all who ask meanwhile share. */
    private final AtomicReference<@Nullable CompletableFuture<Boolean>> nextRead = new AtomicReference<>();

    /** The jar for embedding does without it. */
    static boolean isInstalled() {
        return NodeRegistry.class.getResource("/dev/weir/registry/RegistryApi.class") != null;
    }

    void started(Broker running) {
        broker = running;
    }

    void stop() {
        stopped = true;
    }

    @Nullable
    Broker broker() {
        return broker;
    }

    private synchronized RegistryApi apiOf(Broker running) {
        if (api == null) {
            api = new RegistryApi(running.schemaLog(), Runtime.getRuntime().maxMemory() / HEAP_SHARE);
            refreshLater();
        }
        return api;
    }

    /** A known id is answered from memory, so nothing else would tell this node that another has deleted it. */
    private void refreshLater() {
        CompletableFuture.delayedExecutor(REFRESH_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    if (!stopped) {
                        var unused = catchUp().thenRun(this::refreshLater);
                    }
                });
    }

    @Override
    public boolean has(String subject, int id) {
        RegistryApi loaded = api;
        return loaded != null && loaded.has(subject, id);
    }

    @Override
    public CompletableFuture<Boolean> catchUp() {
        CompletableFuture<Boolean> own = new CompletableFuture<>();
        CompletableFuture<Boolean> shared = nextRead.compareAndExchange(null, own);
        if (shared != null) {
            return shared;
        }
        reader.execute(() -> {
            nextRead.set(null);
            try {
                Broker running = broker;
                own.complete(running != null && apiOf(running).catchUp());
            } finally {
                own.complete(false);
            }
        });
        return own;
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
