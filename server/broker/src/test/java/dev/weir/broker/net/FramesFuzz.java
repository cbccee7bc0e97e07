package dev.weir.broker.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.fakes.ControllerRig;
import dev.weir.broker.stats.RequestStats;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.sim.Simulation;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/** A Jazzer target: any bytes, cut anywhere, into a connection that parses every API. All that it holds must come back. */
public final class FramesFuzz {
    private static final HandlerTable HANDLERS = new HandlerTable(
            Stream.of(ApiKeys.values())
                    .filter(api -> api != ApiKeys.API_VERSIONS && api.hasValidVersion())
                    .<ApiHandler<?>>map(FramesFuzz::silent)
                    .toList(),
            new NodeIdentity("cluster", 1, "localhost", 9092, null));
    private static final RequestStats STATS = new RequestStats();
    private static final TrafficStats TRAFFIC =
            new TrafficStats(new ControllerRig(1).restart().controller.catalog());

    private record Silent(ApiSpec<ApiMessage> spec) implements ApiHandler<ApiMessage> {
        @Override
        public void handle(ApiMessage request, RequestExchange exchange) {
            exchange.finishSilently();
        }
    }

    private FramesFuzz() {}

    private static Silent silent(ApiKeys api) {
        return new Silent(ApiSpec.of(api, ApiMessage.class, api.oldestVersion(), api.latestVersion()));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 2) {
            return;
        }
        var allocator = new UnpooledByteBufAllocator(true);
        EmbeddedChannel channel = new EmbeddedChannel();
        channel.config().setAllocator(allocator);
        Simulation simulation = new Simulation(1);
        Loop loop = simulation.newLoop();
        RequestBudget budget = new RequestBudget(1);
        var connectionContext = new ConnectionContext(
                HANDLERS,
                () -> new ConnectionRules(false, 1, 1, 1000, 1000, 1000, 1 << 20),
                new NetworkMemory(allocator, 1, new ResponseBudget(1 << 20), StateBudget.unlimited()),
                STATS,
                TRAFFIC);
        simulation.on(loop, () -> {
            ClientLogin login = input[0] < 0 ? ClientLogin.pending() : ClientLogin.anonymous();
            var connection = new KafkaConnection(
                    channel,
                    loop,
                    new KafkaListener("default", new Endpoint("localhost", 9092)),
                    login,
                    budget,
                    connectionContext);
            for (int at = 2, step = 1 + Byte.toUnsignedInt(input[1]); at < input.length; at += step) {
                connection.channelRead(
                        null, allocator.directBuffer().writeBytes(input, at, Math.min(step, input.length - at)));
            }
            connection.channelInactive(null);
        });
        simulation.settle();
        channel.finishAndReleaseAll();

        assertThat(budget.isExhausted()).isFalse();
        assertThat(allocator.metric().usedDirectMemory()).isZero();
    }
}
