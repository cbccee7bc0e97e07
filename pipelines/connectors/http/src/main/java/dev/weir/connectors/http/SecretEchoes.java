package dev.weir.connectors.http;

import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Servers quote requests in their errors, and those errors reach logs. */
final class SecretEchoes {
    private static final Pattern SECRET_HEADER = Pattern.compile("(?i).*(auth|token|key|secret|cookie|pass|sig).*");
    private static final int SHORTEST_SECRET = 6;

    private SecretEchoes() {}

    /** The text without the values of the request's query, or of its headers that may be credentials. */
    static String remove(ClientRequest request, String text) {
        Stream<String> query = Stream.of(request.url().query().split("&"))
                .map(parameter -> parameter.substring(parameter.indexOf('=') + 1))
                .flatMap(value -> Stream.of(value, HttpUrl.unescape(value)));
        Stream<String> headers = request.headers().entrySet().stream()
                .filter(header -> SECRET_HEADER.matcher(header.getKey()).matches())
                .map(header -> HeaderBytes.text(header.getValue()))
                .flatMap(value -> Stream.of(value, value.substring(value.lastIndexOf(' ') + 1)));
        return Stream.concat(query, headers)
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(text, (left, secret) -> left.replace(secret, "***"));
    }
}
