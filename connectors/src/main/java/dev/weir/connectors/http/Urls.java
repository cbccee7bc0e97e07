package dev.weir.connectors.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads URLs as leniently as Go does. No message here quotes one, since it may hold a password or a token. */
final class Urls {
    private static final Pattern ILLEGAL = Pattern.compile("[ \"<>\\\\^`{|}]|%(?![0-9A-Fa-f]{2})");
    /** Java takes no underscore in a host's name, and names of containers often have one. */
    private static final Pattern UNUSUAL_HOST =
            Pattern.compile("(http://(?:[^/?#]*@)?)([\\w.-]*_[\\w.-]*)(:\\d+)?([/?#].*)?");

    /** {@code hostHeader} is present if the URI has an address in place of the name that was given */
    record Target(URI uri, Optional<String> hostHeader) {}

    private Urls() {}

    /** Throws {@link IllegalArgumentException}. An unusual host is checked, and left out of the result. */
    static URI parse(String url) {
        Matcher unusual = UNUSUAL_HOST.matcher(url.strip());
        return strictly(unusual.matches() ? withHost(unusual, "unresolved") : url.strip());
    }

    /** May look a name up. */
    static Target resolve(String url) throws IOException {
        Matcher unusual = UNUSUAL_HOST.matcher(url.strip());
        if (!unusual.matches()) {
            return new Target(strictly(url.strip()), Optional.empty());
        }
        String address = InetAddress.getAllByName(unusual.group(2))[0].getHostAddress();
        return new Target(
                strictly(withHost(unusual, address.contains(":") ? "[" + address + "]" : address)),
                Optional.of(unusual.group(2) + Objects.toString(unusual.group(3), "")));
    }

    private static String withHost(Matcher url, String host) {
        return url.group(1) + host + Objects.toString(url.group(3), "") + Objects.toString(url.group(4), "");
    }

    private static URI strictly(String url) {
        try {
            URI uri = new URI(ILLEGAL.matcher(url)
                    .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0))));
            if (uri.getHost() != null && List.of("http", "https").contains(String.valueOf(uri.getScheme()))) {
                return uri;
            }
        } catch (URISyntaxException malformed) {
            throw new IllegalArgumentException("the URL is malformed at character " + (malformed.getIndex() + 1));
        }
        throw new IllegalArgumentException(
                "the URL must start with http:// or https:// and a host, which for https has no underscore");
    }
}
