package dev.weir.connectors.redis;

import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.StaticCommandFlagsRegistry;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.executors.ClusterCommandExecutor;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;

/** The connections of one component: to a server, to a cluster, or to the master that sentinels name. Any thread may call it. */
final class RedisServers implements AutoCloseable {
    static final int TIMEOUT_MILLIS = 10_000;

    private static final int CONNECT_MILLIS = 5000;
    private static final int REDIRECTS = 5;

    /** The errors by which a server says that it is the wrong one to ask, for now. */
    private static final Pattern UNAVAILABLE = Pattern.compile("(?s)(READONLY|LOADING|MASTERDOWN|CLUSTERDOWN) .*");

    /** The command was sent, so it may have run. */
    static final class Unanswered extends ConnectException {
        private static final long serialVersionUID = 1;

        Unanswered(ConnectException lost) {
            super(lost.getMessage());
            initCause(lost.getCause());
        }
    }

    /** What is done on one connection. */
    interface Session<T> {
        T run(Connection connection) throws IOException, InterruptedException;
    }

    private final Config config;
    private final List<ServerUrl> urls;
    private final boolean typedReplies;
    private final Set<Connection> held = ConcurrentHashMap.newKeySet();
    private @Nullable ConnectionProvider provider;
    private volatile boolean closed;

    /** With {@code typedReplies} it speaks RESP3 where the server does, in which a map is not a flat list. */
    RedisServers(Config config, boolean typedReplies) {
        this.config = config;
        this.urls = config.get(RedisFields.URL);
        this.typedReplies = typedReplies;
    }

    boolean isCluster() {
        return config.get(RedisFields.KIND) == RedisFields.Kind.CLUSTER;
    }

    /** Throws {@link ConnectException} if the server is out of reach, and another {@link IOException} if it refuses the command. */
    @Nullable
    Object call(RedisCommand command) throws IOException {
        Object reply = pipeline(List.of(command)).get(0);
        if (reply instanceof IOException failure) {
            throw failure;
        }
        return reply;
    }

    /** Sends all before it reads a reply. The reply to a command that failed is an exception, as {@link #call} would throw it. */
    List<@Nullable Object> pipeline(List<RedisCommand> commands) throws IOException {
        ConnectionProvider servers = provider();
        if (!(servers instanceof ClusterConnectionProvider cluster)) {
            return pipelineToOneNode(servers, commands);
        }
        Map<Optional<HostAndPort>, List<Integer>> byNode = IntStream.range(0, commands.size())
                .boxed()
                .collect(Collectors.groupingBy(index ->
                        Optional.ofNullable(cluster.getNode(commands.get(index).slot()))));
        List<@Nullable Object> replies = new ArrayList<>(Collections.nCopies(commands.size(), null));
        for (List<Integer> indexes : byNode.values()) {
            Iterator<@Nullable Object> ofNode = pipelineToOneNode(
                            servers, indexes.stream().map(commands::get).toList())
                    .iterator();
            indexes.forEach(index -> replies.set(index, ofNode.next()));
        }
        return replies;
    }

    /** As {@link #pipeline}, but a server that is full, or forbids one of them, runs none. Not for a cluster. */
    List<@Nullable Object> transaction(List<RedisCommand> commands) throws IOException {
        List<RedisCommand> framed = new ArrayList<>(commands);
        framed.add(0, new RedisCommand("MULTI", new byte[0]));
        framed.add(new RedisCommand("EXEC", new byte[0]));
        List<@Nullable Object> replies = pipeline(framed);
        if (replies.get(0) instanceof IOException refusal && !(refusal instanceof ConnectException)) {
            // A user who may not use transactions has had each command run by itself.
            return replies.subList(1, replies.size() - 1);
        } else if (replies.get(replies.size() - 1) instanceof List<?> results) {
            return results.stream()
                    .<@Nullable Object>map(result -> result instanceof JedisDataException e ? refusal(e) : result)
                    .toList();
        }
        throw replies.stream()
                .filter(IOException.class::isInstance)
                .map(IOException.class::cast)
                .findFirst()
                .orElseThrow();
    }

    /** Lends the connection that this command would take, for commands that block. {@link #close} breaks it. */
    <T> T hold(RedisCommand like, Session<T> session) throws IOException, InterruptedException {
        ConnectionProvider servers = provider();
        try (Connection connection = connectionFor(servers, like)) {
            held.add(connection);
            try {
                if (closed) {
                    throw new InterruptedException("the pipeline has ended");
                }
                return session.run(connection);
            } finally {
                held.remove(connection);
                // It may be subscribed, or owe a reply.
                connection.setBroken();
            }
        } catch (JedisException e) {
            throw lost(servers, e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        for (Connection connection : held) {
            connection.forceDisconnect();
        }
        if (provider != null) {
            discard(provider);
        }
    }

    @Override
    public String toString() {
        return ServerUrl.addresses(urls);
    }

    private List<@Nullable Object> pipelineToOneNode(ConnectionProvider servers, List<RedisCommand> commands) {
        List<@Nullable Object> replies = new ArrayList<>(commands.size());
        if (commands.isEmpty()) {
            return replies;
        }
        boolean sent = false;
        try (Connection connection = connectionFor(servers, commands.get(0))) {
            sent = true;
            for (RedisCommand command : commands) {
                connection.sendCommand(command.arguments());
            }
            for (Object reply : connection.getMany(commands.size())) {
                replies.add(settled(servers, commands.get(replies.size()), reply));
            }
        } catch (JedisException e) {
            IOException lost = sent ? new Unanswered(lost(servers, e)) : lost(servers, e);
            replies.addAll(Collections.nCopies(commands.size() - replies.size(), lost));
        }
        return replies;
    }

    private static Connection connectionFor(ConnectionProvider servers, RedisCommand command) {
        return servers instanceof ClusterConnectionProvider cluster
                ? cluster.getConnectionFromSlot(command.slot())
                : servers.getConnection();
    }

    private @Nullable Object settled(ConnectionProvider servers, RedisCommand command, @Nullable Object reply) {
        if (reply instanceof JedisRedirectionException && servers instanceof ClusterConnectionProvider cluster) {
            try {
                return new ClusterCommandExecutor(
                                cluster,
                                REDIRECTS,
                                Duration.ofMillis(TIMEOUT_MILLIS),
                                StaticCommandFlagsRegistry.registry())
                        .executeCommand(new CommandObject<>(command.arguments(), BuilderFactory.RAW_OBJECT));
            } catch (JedisDataException e) {
                return refusal(e);
            } catch (JedisException e) {
                return new Unanswered(lost(servers, e));
            }
        } else if (reply instanceof JedisDataException error) {
            return UNAVAILABLE.matcher(String.valueOf(error.getMessage())).matches()
                    ? lost(servers, error)
                    : refusal(error);
        }
        return reply;
    }

    private static IOException refusal(JedisDataException error) {
        String advice = error instanceof JedisRedirectionException
                ? " (the server is part of a cluster; set kind: cluster)"
                : "";
        return new IOException(error.getMessage() + advice);
    }

    /** The other connections are likely as dead, and the cluster's slots may have moved, so the next call starts afresh. */
    private ConnectException lost(ConnectionProvider servers, JedisException cause) {
        discard(servers);
        return unreachable(cause);
    }

    private ConnectException unreachable(JedisException failure) {
        // Jedis keeps the reason why it could not connect among the suppressed.
        return PipelinedWrites.lost(this, failure.getSuppressed().length > 0 ? failure.getSuppressed()[0] : failure);
    }

    @SuppressWarnings("ReferenceEquality") // Another thread may have replaced it already.
    private synchronized void discard(ConnectionProvider servers) {
        if (servers == provider) {
            provider = null;
            try {
                servers.close();
            } catch (Exception e) {
                throw new IllegalStateException("Jedis's providers declare no failure", e);
            }
        }
    }

    private synchronized ConnectionProvider provider() throws IOException {
        if (closed) {
            throw new IOException("the pipeline has ended");
        }
        try {
            if (provider == null) {
                provider = open();
            }
            return provider;
        } catch (JedisException e) {
            throw unreachable(e);
        }
    }

    private ConnectionProvider open() throws IOException {
        // As in Benthos, the last URL gives the credentials and the database.
        ServerUrl last = urls.get(urls.size() - 1);
        DefaultJedisClientConfig.Builder client = transport().database(RedisFields.databaseOf(last));
        last.user().filter(user -> !user.isEmpty()).ifPresent(client::user);
        last.password().ifPresent(client::password);
        config.get(RedisFields.CLIENT_NAME).ifPresent(client::clientName);
        JedisClientConfig settings = (typedReplies ? client : client.serverDefaultProtocol()).build();
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        // The pipeline's threads limit them.
        pool.setMaxTotal(-1);
        pool.setMaxIdle(-1);
        pool.setJmxEnabled(false);
        List<HostAndPort> nodes = urls.stream()
                .map(url -> new HostAndPort(url.host(), url.port()))
                .toList();
        return switch (config.get(RedisFields.KIND)) {
            case SIMPLE -> new PooledConnectionProvider(nodes.get(0), settings, pool);
            case CLUSTER -> new ClusterConnectionProvider(Set.copyOf(nodes), settings, pool);
            case FAILOVER ->
                new SentineledConnectionProvider(
                        config.get(RedisFields.MASTER),
                        settings,
                        pool,
                        Set.copyOf(nodes),
                        transport().serverDefaultProtocol().build());
        };
    }

    @SuppressWarnings("deprecation") // What replaces these takes key stores, and no context.
    private DefaultJedisClientConfig.Builder transport() throws IOException {
        DefaultJedisClientConfig.Builder client = DefaultJedisClientConfig.builder()
                .connectionTimeoutMillis(CONNECT_MILLIS)
                .socketTimeoutMillis(TIMEOUT_MILLIS);
        TlsBlock tls = config.get(TlsBlock.FIELD);
        if (tls.isEnabled() || urls.stream().anyMatch(url -> url.scheme().equals("rediss"))) {
            client.ssl(true).sslSocketFactory(tls.context().getSocketFactory());
        }
        return client;
    }
}
