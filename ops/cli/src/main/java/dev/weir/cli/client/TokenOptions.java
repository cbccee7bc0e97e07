package dev.weir.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.oauth.TokenEndpoint;
import dev.weir.oauth.TokenSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to log in by OAUTHBEARER. */
final class TokenOptions {
    /** Far more than a broker takes, so that a wrong file is refused and not read whole. */
    private static final int MAX_FILE_BYTES = 1 << 20;

    @Option(
            names = "--token",
            order = 120,
            paramLabel = "TOKEN",
            description = "Log in by an OAuth token. WEIR_TOKEN keeps it out of the process list.")
    @Nullable
    String token;

    @Option(
            names = "--token-file",
            order = 121,
            paramLabel = "FILE",
            description = "The same, from a file that is read at each login.")
    @Nullable
    Path file;

    @Option(
            names = "--token-url",
            order = 122,
            paramLabel = "URL",
            description = "Get tokens from this endpoint, with --user and --password as the client's id and secret.")
    @Nullable
    String url;

    @Option(
            names = "--token-param",
            order = 123,
            paramLabel = "KEY=VALUE",
            description = "A parameter for it, such as scope=kafka; may be repeated.")
    List<String> parameters = new ArrayList<>();

    /** Empty if no option asks for a token. The id and the secret are empty where they were not given. */
    Optional<TokenSource> source(String clientId, String clientSecret) {
        if (Stream.of(token, file, url).filter(Objects::nonNull).count() > 1) {
            throw CommandFailure.usage("Give only one of --token, --token-file and --token-url");
        }
        if (url != null) {
            return Optional.of(endpoint(url, clientId, clientSecret).tokens());
        }
        if (!parameters.isEmpty()) {
            throw CommandFailure.usage("--token-param needs --token-url");
        }
        return file != null
                ? Optional.of(tokensIn(file))
                : Optional.ofNullable(token).map(TokenSource::of);
    }

    private TokenEndpoint endpoint(String address, String clientId, String clientSecret) {
        if (clientId.isEmpty() || clientSecret.isEmpty()) {
            throw CommandFailure.usage(
                    "--token-url needs the client's id in --user or WEIR_USER, and its secret in --password or WEIR_PASSWORD");
        }
        Map<String, List<String>> form = new LinkedHashMap<>();
        for (String parameter : parameters) {
            int equals = parameter.indexOf('=');
            if (equals < 1) {
                throw CommandFailure.usage("--token-param cannot be '" + parameter + "'; expected KEY=VALUE");
            }
            form.computeIfAbsent(parameter.substring(0, equals), name -> new ArrayList<>())
                    .add(parameter.substring(equals + 1));
        }
        try {
            return new TokenEndpoint(address, clientId, clientSecret, List.of(), form);
        } catch (IllegalArgumentException badUrl) {
            throw CommandFailure.usage("--token-url " + badUrl.getMessage());
        }
    }

    private static TokenSource tokensIn(Path path) {
        try {
            String first = read(path);
            // A pipe, as the shell makes for <(command), can be read only once.
            return Files.isRegularFile(path) ? () -> read(path) : TokenSource.of(first);
        } catch (IOException failure) {
            throw CommandFailure.unreadable(path, failure);
        }
    }

    private static String read(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
        }
    }
}
