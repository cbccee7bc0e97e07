package dev.weir.nodesettings;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node, and where the others reach it. */
public record PeerAddress(int id, Endpoint address) {
    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,8})@(.+)");

    /**
     * Reads {@code ID@HOST:PORT}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static PeerAddress parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not ID@HOST:PORT, such as 1@10.0.0.1:9093");
        }
        Endpoint address = Endpoint.parse(parts.group(2));
        if (address.port() == 0 || Set.of("0.0.0.0", "::").contains(address.host())) {
            throw new IllegalArgumentException(
                    "other nodes cannot dial " + address + "; use --peer-listen to bind every address");
        }
        return new PeerAddress(Integer.parseInt(parts.group(1)), address);
    }

    @Override
    public String toString() {
        return id + "@" + address;
    }
}
