package dev.weir.connectors.socket;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.Scanners;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Connects to a socket, and reads it. */
record SocketInput(Config config, Optional<SSLContext> tls, Scanner scanner) implements Input {
    private static final Field<String> NETWORK = SocketEndpoint.networkField("tcp", "unix");
    private static final Field<Optional<Mapping>> OPEN_MESSAGE_MAPPING =
            Field.optional("open_message_mapping", Type.mapping(), "Gives what to send on each new connection.");

    static final Component COMPONENT = Component.input(
            "socket",
            "Connects to a socket and reads it, and connects again when it is closed. **A socket cannot deliver again**, so a crash loses what was read and not yet written.",
            SocketEndpoint.block(
                    NETWORK,
                    Stream.concat(Stream.of(OPEN_MESSAGE_MAPPING, TlsBlock.FIELD), Scanners.FIELDS.stream())
                            .toList()),
            (config, context) -> new SocketInput(
                    config, config.get(TlsBlock.FIELD).contextIfEnabled(), Scanners.of(config, context)));

    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(100);

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    public void run(Intake intake) throws IOException, InterruptedException {
        while (!intake.isStopping()) {
            try (SocketStreams socket = SocketStreams.connect(SocketEndpoint.of(config, NETWORK), tls)) {
                Optional<Mapping> greeting = config.get(OPEN_MESSAGE_MAPPING);
                if (greeting.isPresent()) {
                    socket.out().write(Json.toBytes(greeting.get().query(List.of(), 0)));
                }
                intake.connected();
                scanner.forName("").scan(socket.in(), message -> intake.submit(List.of(message)));
            }
            Thread.sleep(RECONNECT_PAUSE.toMillis());
        }
    }
}
