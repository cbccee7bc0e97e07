package dev.weir.embedded.junit;

import static java.util.Objects.requireNonNull;

import dev.weir.embedded.Weir;
import dev.weir.embedded.WeirCluster;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a running {@link Weir} or three-node {@link WeirCluster} to each parameter of those types.
 *
 * <p>One that a test or its {@code @BeforeEach} asks for is closed after that test. One that {@code @BeforeAll} or the
 * constructor asks for is shared by the tests of the class. Two parameters of one method get two brokers.
 *
 * <pre>{@code
 * @ExtendWith(WeirExtension.class)
 * class OrdersTest {
 *     @Test
 *     void ordersArrive(Weir weir) {
 *         properties.put("bootstrap.servers", weir.bootstrapServers());
 *     }
 * }
 * }</pre>
 */
public final class WeirExtension implements ParameterResolver {
    private static final int CLUSTER_SIZE = 3;

    private final Consumer<Weir.Builder> options;

    public WeirExtension() {
        this(node -> {});
    }

    /** For {@code @RegisterExtension}. The options apply to every node. */
    public WeirExtension(Consumer<Weir.Builder> options) {
        this.options = requireNonNull(options);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Weir.class || type == WeirCluster.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        long earlierOfItsType = Stream.of(parameter.getDeclaringExecutable().getParameterTypes())
                .limit(parameter.getIndex())
                .filter(type::equals)
                .count();
        return context.getStore(ExtensionContext.Namespace.create(this, type))
                .getOrComputeIfAbsent(earlierOfItsType, unused -> start(type), Started.class)
                .broker();
    }

    private Started start(Class<?> type) {
        if (type == WeirCluster.class) {
            WeirCluster cluster = WeirCluster.start(CLUSTER_SIZE, options);
            return new Started(cluster, cluster::close);
        }
        Weir.Builder builder = Weir.builder();
        options.accept(builder);
        Weir node = builder.start();
        return new Started(node, node::close);
    }

    @SuppressWarnings("deprecation") // Before 5.13, JUnit closes nothing but a CloseableResource.
    private record Started(Object broker, Runnable stop)
            implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() {
            stop.run();
        }
    }
}
