package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows requests and sends responses byte for byte, one byte in each character. */
final class ScriptedServer implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

    final List<String> requests = new CopyOnWriteArrayList<>();
    private final ServerSocket listener;

    /** The script turns a request into its response, or into null to leave it unanswered. */
    ScriptedServer(UnaryOperator<String> script) throws IOException {
        this(0, script);
    }

    ScriptedServer(int port, UnaryOperator<String> script) throws IOException {
        listener = new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
        Thread thread = new Thread(() -> {
            while (!listener.isClosed()) {
                try (Socket socket = listener.accept()) {
                    String request = read(socket.getInputStream());
                    requests.add(request);
                    String response = script.apply(request);
                    if (response == null) {
                        socket.getInputStream().readAllBytes();
                    } else {
                        socket.getOutputStream().write(response.getBytes(ISO_8859_1));
                    }
                } catch (IOException e) {
                    // The client hung up, or the test is over.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static String response(String status, String body, String... headers) {
        return "HTTP/1.1 %s\r\nConnection: close\r\n%sContent-Length: %d\r\n\r\n%s"
                .formatted(
                        status,
                        Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()),
                        body.length(),
                        body);
    }

    /** The UTF-8 of the text. */
    static String utf8(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static String read(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("cut short");
            }
            head.append((char) next);
        }
        Matcher length = LENGTH.matcher(head);
        return head + new String(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0), ISO_8859_1);
    }
}
