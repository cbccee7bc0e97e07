package dev.weir.systemtests.connectors;

import static java.nio.file.StandardOpenOption.APPEND;

import com.sun.net.httpserver.HttpServer;
import dev.weir.harness.Checkout;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.RestartableServer;
import dev.weir.harness.RunningProgram;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A process that appends the number of each sample to the file that the request's query names. It refuses any login, and
 * under {@code /strict} the bad samples.
 */
record RecordingWebServer(RunningProgram program, int port) implements RestartableServer, AutoCloseable {
    static RecordingWebServer start(Path directory) throws IOException, InterruptedException {
        int port = Ports.free();
        return new RecordingWebServer(
                Program.of(Checkout.java(), "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"))
                        .with(RecordingWebServer.class.getName(), "" + port, directory.toString())
                        .start(directory.resolve("web.log"))
                        .awaitPort(port),
                port);
    }

    public static void main(String[] arguments) throws IOException {
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])), 128);
        server.createContext("/", exchange -> {
            int n = Sample.numberIn(exchange.getRequestBody().readAllBytes());
            boolean refused = exchange.getRequestHeaders().containsKey("Authorization")
                    || (exchange.getRequestURI().getPath().equals("/strict") && new Sample(n, 0).isBad());
            if (!refused) {
                Files.writeString(Path.of(arguments[1], exchange.getRequestURI().getQuery()), n + "\n", APPEND);
            }
            exchange.sendResponseHeaders(refused ? 403 : 204, -1);
            exchange.close();
        });
        server.start();
    }

    void create(String name) throws IOException {
        Files.createFile(program.directory().resolve(name));
    }

    List<Integer> read(String name) throws IOException {
        return Files.readAllLines(program.directory().resolve(name)).stream()
                .map(Integer::valueOf)
                .toList();
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        program.start();
        program.awaitPort(port);
    }

    @Override
    public void close() {
        program.close();
    }
}
